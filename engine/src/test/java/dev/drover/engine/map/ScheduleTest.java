package dev.drover.engine.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 2 * * *                          | 2026-01-10T02:00:00Z | 2026-01-11T02:00:00Z
      0 2 * * * Europe/Paris             | 2026-01-10T12:00:00Z | 2026-01-11T01:00:00Z
      CRON_TZ=Asia/Tokyo 0 9 * * *       | 2026-01-10T12:00:00Z | 2026-01-11T00:00:00Z
      '  0  2 * * mon-fri europe/paris ' | 2026-01-10T12:00:00Z | 2026-01-12T01:00:00Z
      0 2 * * MON                        | 2026-01-10T12:00:00Z | 2026-01-12T02:00:00Z
      0 2 * * 0                          | 2026-01-10T12:00:00Z | 2026-01-11T02:00:00Z
      0 2 * * 7                          | 2026-01-10T12:00:00Z | 2026-01-11T02:00:00Z
      0 2 * * SUN                        | 2026-01-10T12:00:00Z | 2026-01-11T02:00:00Z
      0 2 * * 6,0                        | 2026-01-10T12:00:00Z | 2026-01-11T02:00:00Z
      0 2 * * 5-7                        | 2026-01-10T12:00:00Z | 2026-01-11T02:00:00Z
      0 2 20 * TUE                       | 2026-01-10T12:00:00Z | 2026-01-13T02:00:00Z
      0 0 29 FEB *                       | 2026-01-10T12:00:00Z | 2028-02-29T00:00:00Z
      */15 * * * *                       | 2026-01-10T12:00:01Z | 2026-01-10T12:15:00Z
      */10 * * * * ?                     | 2026-01-10T12:00:00.5Z | 2026-01-10T12:00:10Z
      @daily America/New_York            | 2026-01-10T12:00:00Z | 2026-01-11T05:00:00Z
      30 2 * * * Europe/Paris            | 2026-03-28T12:00:00Z | 2026-03-29T01:30:00Z
      30 2 * * * Europe/Paris            | 2026-10-24T12:00:00Z | 2026-10-25T00:30:00Z
      30 2 * * * Europe/Paris            | 2026-10-25T00:30:00Z | 2026-10-26T01:30:00Z
      30 2 * * * Europe/Paris            | 2026-10-25T01:10:00Z | 2026-10-26T01:30:00Z
      """)
  void comesNextAt(String schedule, Instant now, Instant next) {
    assertThat(Schedule.parse(schedule).after(now).map(ZonedDateTime::toInstant)).contains(next);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      nightly                | not a cron expression
      every day at 2         | not a cron expression
      0 2 * *                | not a cron expression
      61 2 * * *             | 61
      */0 * * * *            | Cannot read
      0 2 * * * Europe/Pariss | Did you mean "Europe/Paris"
      0 0 31 2 *             | never comes
      """)
  void isRefused(String schedule, String why) {
    assertThatThrownBy(() -> Schedule.parse(schedule))
        .isInstanceOf(BadValue.class)
        .hasMessageContaining(why);
  }
}
