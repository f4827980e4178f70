package dev.drover.engine.signoff;

import dev.drover.engine.control.Formats;
import dev.drover.engine.job.Engine;
import dev.drover.engine.ledger.FindingType;
import dev.drover.engine.ledger.JobHistory;
import dev.drover.engine.ledger.Verifications;
import dev.drover.engine.map.MigrationMap;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The only definition of done. Every command, page and report that gives a verdict gets it here.
 */
public final class Judge {
  /**
   * These alone never block. So a type of finding that is added later does, until it is named here.
   */
  private static final Set<FindingType> NOTES =
      EnumSet.of(
          FindingType.GONE,
          FindingType.GONE_PART,
          FindingType.VANISHED,
          FindingType.STRAY,
          FindingType.FLAGGED,
          FindingType.REWRITTEN,
          FindingType.WITHDRAWN,
          FindingType.SCHEMA_NOT_COPIED);

  /** Missing evidence is there to be fetched. */
  private static final Set<FindingType> NEVER_ACCEPTED =
      EnumSet.of(FindingType.NOT_LISTED, FindingType.UNVERIFIED);

  private Judge() {}

  /** The verdict on what the ledger holds now. It reads neither source nor target. */
  public static SignOff verdict(Engine engine, MigrationMap map) {
    return judge(JobFindings.of(engine, map));
  }

  public static boolean blocks(FindingType type) {
    return !NOTES.contains(type);
  }

  public static boolean mayBeAccepted(FindingType type) {
    return blocks(type) && !NEVER_ACCEPTED.contains(type);
  }

  static SignOff judge(JobFindings facts) {
    Map<String, SignOff.Reservation> reservations = new LinkedHashMap<>();
    Map<String, SignOff.Note> notes = new LinkedHashMap<>();
    long accepted = 0;
    for (FindingType type : FindingType.values()) {
      JobFindings.Summary found = facts.findings().get(type);
      if (found == null) {
        reservations.put(
            type.kind(),
            new SignOff.Reservation(type.kind(), 1, "Drover has not looked for this.", null));
        continue;
      }
      long open = mayBeAccepted(type) ? found.count().open() : found.count().total();
      accepted += found.count().total() - open;
      if (open > 0 && blocks(type)) {
        reservations.merge(
            type.kind(),
            reservation(type, open, found.example(), facts.history()),
            Judge::together);
      } else if (open > 0) {
        notes.merge(
            type.kind(),
            new SignOff.Note(type.kind(), open, Wording.of(type, open, found.example())),
            (one, other) ->
                new SignOff.Note(
                    one.kind(),
                    one.count() + other.count(),
                    one.message() + " " + other.message()));
      }
    }
    if (reservations.isEmpty() && facts.awaitsFinish()) {
      reservations.put(
          "",
          withRemedy(
              FindingType.UNFINISHED.kind(),
              1,
              "Keys and manifests are built once everything has arrived or been accepted, which takes one more run.",
              Remedy.RUN,
              facts.history()));
    }
    List<SignOff.Note> allNotes = new ArrayList<>(notes.values());
    if (accepted > 0) {
      allNotes.add(
          new SignOff.Note(
              SignOff.ACCEPTED,
              accepted,
              Formats.count(accepted, "exception")
                  + " accepted by hand. The HTML report has the reasons."));
    }
    if (facts.setAside() > 0) {
      allNotes.add(
          new SignOff.Note(
              "setAside",
              facts.setAside(),
              Formats.count(facts.setAside(), "file")
                  + " set aside under the state folder, before Drover replaced them."));
    }
    return new SignOff(
        List.copyOf(reservations.values()),
        allNotes,
        facts.history().listedAt().orElse(null),
        facts.history().verification().map(Verifications.Dated::ended).orElse(null));
  }

  private static SignOff.Reservation reservation(
      FindingType type, long count, String example, JobHistory history) {
    Remedy remedy =
        switch (type) {
          case NOT_DELIVERED, NEW_FOLDER, FAILED_EARLIER, UNFINISHED -> Remedy.RUN;
          case OLDER_RULES -> Remedy.REDELIVER;
          case MISSING -> Remedy.REPAIR_MISSING;
          case LEFT_OUT -> Remedy.WITHDRAW;
          case UNVERIFIED -> Remedy.VERIFY;
          case NOT_LISTED -> Remedy.SIGNOFF;
          case LEFT_OPEN -> history.unfinished() != 0 ? Remedy.RUN : null;
          default -> null;
        };
    return withRemedy(type.kind(), count, Wording.of(type, count, example), remedy, history);
  }

  /** A command that keeps failing is no remedy. */
  private static SignOff.Reservation withRemedy(
      String kind, long count, String message, @Nullable Remedy remedy, JobHistory history) {
    String obstacle =
        history
            .failing()
            .get(
                remedy == Remedy.RUN || remedy == Remedy.REDELIVER
                    ? "run"
                    : remedy == Remedy.REPAIR_MISSING ? "restore" : "");
    return obstacle == null
        ? new SignOff.Reservation(kind, count, message, remedy)
        : new SignOff.Reservation(
            kind,
            count,
            message.contains(obstacle)
                ? message
                : message + " The last runs had to stop: " + obstacle,
            null);
  }

  private static SignOff.Reservation together(SignOff.Reservation one, SignOff.Reservation other) {
    return new SignOff.Reservation(
        one.kind(),
        one.count() + other.count(),
        one.message() + " " + other.message(),
        one.remedy() != null ? one.remedy() : other.remedy());
  }
}
