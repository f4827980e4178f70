package dev.drover.tables.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.api.ItemException;
import dev.drover.support.Json;
import dev.drover.tables.convert.ColumnConverter;
import dev.drover.tables.database.mysql.MysqlDialect;
import dev.drover.tables.database.netezza.NetezzaDialect;
import dev.drover.tables.database.oracle.OracleDialect;
import dev.drover.tables.database.postgres.PostgresDialect;
import dev.drover.tables.database.sqlserver.SqlServerDialect;
import dev.drover.tables.model.Chunk;
import dev.drover.tables.model.Column;
import dev.drover.tables.model.ColumnType;
import dev.drover.tables.model.ForeignKey;
import dev.drover.tables.model.Index;
import dev.drover.tables.model.KeyRange;
import dev.drover.tables.model.Table;
import dev.drover.tables.row.ResultRow;
import dev.drover.tables.row.Row;
import dev.drover.tables.row.ValueDoesNotFit;
import dev.drover.tables.schema.DefaultValueTranslator;
import dev.drover.tables.transfer.ColumnPair;
import dev.drover.tables.transfer.WallTimeZone;
import dev.drover.testkit.Programs;
import dev.drover.testkit.TestMap;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SQL Server, Oracle and Netezza, with no server: their SQL, their types and their splitting. */
class VendorSqlTest {
  private static final Dialect SQL_SERVER = new SqlServerDialect();
  private static final Dialect ORACLE = new OracleDialect();
  private static final Dialect POSTGRES = new PostgresDialect();
  private static final Map<String, Dialect> DIALECTS =
      Map.of(
          "mssql",
          SQL_SERVER,
          "oracle",
          ORACLE,
          "netezza",
          new NetezzaDialect(),
          "postgres",
          POSTGRES,
          "mysql",
          new MysqlDialect(false));

  /** Answers a query with the rows given for a word in it: fields by bars, rows by lines. */
  private static QueryRunner answering(Map<String, String> answers) {
    return (sql, parameters) ->
        answers.entrySet().stream()
            .filter(answer -> sql.contains(answer.getKey()))
            .flatMap(answer -> answer.getValue().lines())
            .map(
                line ->
                    new ResultRow(
                        Arrays.stream(line.split("\\|", -1))
                            .map(field -> field.isEmpty() ? null : field)
                            .toList()))
            .toList();
  }

  private static Table table(Dialect dialect, Column... columns) {
    return new Table(
        "s", "t", dialect.qualified("s", "t"), List.of(columns), List.of(), Map.of(), 0, 0, "");
  }

  private static Column column(Dialect dialect, String name, String type) {
    return Column.of(name, dialect.ddl().parse(type), true);
  }

  private static String fitted(String value, Dialect target, ColumnType type) {
    Row row = new Row(1);
    row.setText(0, value);
    try {
      new ColumnConverter(
              new ColumnPair(
                  column(POSTGRES, "c", "text"),
                  POSTGRES.engine(),
                  Column.of("c", type, true),
                  target,
                  List.of()),
              WallTimeZone.UTC)
          .apply(row, 0);
      return row.text(0);
    } catch (ValueDoesNotFit doesNotFit) {
      return Json.name(doesNotFit.problem());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      oracle   | NUMBER                         | postgres | numeric
      oracle   | NUMBER(18,2)                   | postgres | numeric(18,2)
      oracle   | NUMBER(5,-2)                   | postgres | numeric
      oracle   | FLOAT                          | postgres | numeric
      oracle   | DATE                           | postgres | timestamp(0)
      oracle   | TIMESTAMP(9) WITH TIME ZONE    | mssql    | datetimeoffset(7)
      oracle   | VARCHAR2(30 CHAR)              | mssql    | nvarchar(30)
      oracle   | CLOB                           | mssql    | nvarchar(max)
      oracle   | RAW(16)                        | mysql    | varbinary(16)
      mssql    | tinyint                        | postgres | smallint
      mssql    | money                          | postgres | numeric(19,4)
      mssql    | uniqueidentifier               | postgres | uuid
      mssql    | timestamp                      | postgres | bytea
      mssql    | nvarchar(max)                  | oracle   | CLOB
      mssql    | bit                            | oracle   | NUMBER(1)
      mysql    | bigint unsigned                | oracle   | NUMBER(20)
      mysql    | bigint unsigned                | mssql    | decimal(20,0)
      postgres | integer                        | oracle   | NUMBER(10)
      netezza  | BYTEINT                        | postgres | smallint
      netezza  | NATIONAL CHARACTER VARYING(40) | mssql    | nvarchar(40)
      """)
  void typesAreMappedWithoutLoss(String from, String type, String to, String expected) {
    assertThat(DIALECTS.get(to).ddl().declare(DIALECTS.get(from).ddl().parse(type), false))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      oracle | NUMBER           | 64.8                         | 64.8
          mysql  | json             | [0.1, 9007199254740993]      | [0.1, 9007199254740993]
          mysql  | json             | [0.12345678901234567891]     | tooPrecise
      oracle | NUMBER(10)       | 64.8                         | tooPrecise
      oracle | VARCHAR2(9 CHAR) | ''                           | emptyText
      oracle | DATE             | 2020-01-02 03:04:05.5        | tooPrecise
      mssql  | datetime         | 2020-01-02 03:04:05.007      | 2020-01-02 03:04:05.007
      mssql  | datetime         | 2020-01-02 03:04:05.001      | tooPrecise
      mssql  | datetime         | 1700-01-01                   | outOfRange
      mssql  | smalldatetime    | 2020-01-02 03:04:05          | tooPrecise
      mssql  | datetimeoffset   | 2020-01-02 03:04:05.0 +01:00 | 2020-01-02 03:04:05+01:00
      mssql  | nvarchar(1)      | 😀                           | tooLong
      mssql  | tinyint          | -1                           | outOfRange
      """)
  void whatTheServerWouldAlterIsRefused(String engine, String type, String value, String expected) {
    assertThat(fitted(value, DIALECTS.get(engine), DIALECTS.get(engine).ddl().parse(type)))
        .isEqualTo(expected);
  }

  @Test
  void sqlServersCatalogGivesSizesInCharactersAndCodePages() {
    QueryRunner server =
        answering(
            Map.of(
                "FROM sys.objects o", "7|t|10|8192",
                "FROM sys.columns",
                    "id|int|4|10|0|0|||1||\nname|nvarchar|40|0|0|1|(N'x')||0|Latin1_General_CI_AS|1252\nold|varchar|-1|0|0|1|||0|Latin1_General_CI_AS|1252",
                "JOIN sys.index_columns", "pk|1|1|id|0|"));
    Table table = SQL_SERVER.catalog(server).table("s", "t").orElseThrow();
    assertThat(table.key()).map(Column::name).containsExactly("id");
    assertThat(table.columns())
        .map(SQL_SERVER.ddl()::definition)
        .containsExactly(
            "[id] int IDENTITY NOT NULL",
            "[name] nvarchar(20) COLLATE Latin1_General_CI_AS DEFAULT (N'x') NULL",
            "[old] varchar(max) COLLATE Latin1_General_CI_AS NULL");
    ColumnType old = table.columns().get(2).type();
    assertThat(List.of(fitted("café", SQL_SERVER, old), fitted("日本", SQL_SERVER, old)))
        .containsExactly("café", "invalidValue");
    assertThat(
            new DefaultValueTranslator(SQL_SERVER, POSTGRES)
                .translate("(N'it''s')", old, POSTGRES.ddl().parse("text")))
        .contains("'it''s'");
  }

  @Test
  void oraclesCatalogKeepsNumbersExact() {
    QueryRunner server =
        answering(
            Map.of(
                "FROM all_objects o",
                "10|100",
                "FROM all_tab_cols",
                "A|NUMBER|||0|22|Y|NO|NO|\nB|NUMBER||0|0|22|N|NO|YES|seq.nextval\nC|VARCHAR2|||30|120|Y|NO|NO|'x' "));
    assertThat(ORACLE.catalog(server).table("S", "T").orElseThrow().columns())
        .map(ORACLE.ddl()::definition)
        .containsExactly(
            "\"A\" NUMBER",
            "\"B\" NUMBER(38,0) GENERATED BY DEFAULT AS IDENTITY NOT NULL",
            "\"C\" VARCHAR2(30 CHAR) DEFAULT 'x'");
  }

  @Test
  void foreignKeysAreTrustedUntrustedOrDisabled() {
    ForeignKey key =
        new ForeignKey(
            "f",
            "s",
            "t",
            List.of("a"),
            "s",
            "p",
            List.of("b"),
            "CASCADE",
            "RESTRICT",
            "",
            ForeignKey.Mode.TRUSTED);
    String definition =
        " ADD CONSTRAINT [f] FOREIGN KEY ([a]) REFERENCES [s].[p] ([b]) ON DELETE CASCADE";
    assertThat(SQL_SERVER.ddl().addForeignKey(key, ForeignKey.Mode.TRUSTED))
        .containsExactly("ALTER TABLE [s].[t] WITH CHECK" + definition);
    assertThat(SQL_SERVER.ddl().addForeignKey(key, ForeignKey.Mode.UNTRUSTED))
        .containsExactly("ALTER TABLE [s].[t] WITH NOCHECK" + definition);
    assertThat(SQL_SERVER.ddl().addForeignKey(key, ForeignKey.Mode.DISABLED))
        .last()
        .isEqualTo("ALTER TABLE [s].[t] NOCHECK CONSTRAINT [f]");
    assertThat(ORACLE.ddl().addForeignKey(key, ForeignKey.Mode.UNTRUSTED).get(0))
        .endsWith("(\"b\") ON DELETE CASCADE ENABLE NOVALIDATE");
  }

  @Test
  void sqlServerGetsColumnstoresAndUniqueKeysThatAllowNulls() {
    Table table = table(SQL_SERVER, column(SQL_SERVER, "a]b", "int"));
    assertThat(SQL_SERVER.ddl().columnstore(table, false).get(0))
        .endsWith("CREATE CLUSTERED COLUMNSTORE INDEX [cci_t] ON [s].[t]");
    assertThat(SQL_SERVER.ddl().columnstore(table, true).get(0))
        .endsWith("WITH (DATA_COMPRESSION = COLUMNSTORE_ARCHIVE)");
    assertThat(
            SQL_SERVER
                .ddl()
                .addIndex(table, new Index("u", Index.Role.UNIQUE, List.of("a]b"), Set.of(), null)))
        .isEqualTo("CREATE UNIQUE INDEX [u] ON [s].[t] ([a]]b]) WHERE [a]]b] IS NOT NULL");
  }

  @Test
  void compositeKeysAreExpandedWithTypedLiterals() {
    KeyRange range = new KeyRange(List.of(), List.of("2020-01-02 03:04:05", "x"), List.of());
    assertThat(
            KeyRangeSql.where(
                SQL_SERVER,
                range,
                List.of(
                    column(SQL_SERVER, "a", "datetime2"), column(SQL_SERVER, "b", "varchar(5)"))))
        .isEqualTo(
            "([a] >= N'2020-01-02 03:04:05') AND ([a] > N'2020-01-02 03:04:05' OR ([a] = N'2020-01-02 03:04:05' AND ([b] > 'x')))");
    assertThat(KeyRangeSql.where(ORACLE, range, List.of(column(ORACLE, "a", "DATE"))))
        .isEqualTo("\"a\" > TO_DATE('2020-01-02 03:04:05', 'SYYYY-MM-DD HH24:MI:SS')");
    assertThat(ORACLE.asOf("t", "123")).isEqualTo("t AS OF SCN 123");
  }

  @Test
  void rowidRangesAreOpenAtBothEndsAndNeedTheExtents() {
    QueryRunner server = answering(Map.of("dba_extents", "A|8\nB|8\nC|16\nD|16"));
    assertThat(ORACLE.catalog(server).physicalChunks(table(ORACLE), 3, true))
        .map(Chunk::where)
        .containsExactly(
            "ROWID < CHARTOROWID('C')",
            "(ROWID >= CHARTOROWID('C')) AND (ROWID < CHARTOROWID('D'))",
            "ROWID >= CHARTOROWID('D')");
    QueryRunner unprivileged =
        (sql, parameters) -> {
          throw new ItemException("database", "ORA-00942");
        };
    assertThat(ORACLE.catalog(unprivileged).physicalChunks(table(ORACLE), 3, true)).isEmpty();
  }

  @Test
  void dataSlicesAreSharedOutAndPinned() {
    Dialect netezza = new NetezzaDialect();
    Catalog catalog = netezza.catalog(answering(Map.of("dslice", "2", "MAX(createxid)", "900")));
    assertThat(catalog.physicalChunks(table(netezza), 8, false))
        .map(Chunk::where)
        .containsExactly("MOD(datasliceid, 2) = 0", "MOD(datasliceid, 2) = 1");
    assertThat(catalog.physicalChunks(table(netezza), 8, true))
        .hasSize(2)
        .allMatch(chunk -> chunk.where().endsWith("AND (createxid <= 900)"));
  }

  @Test
  void aMissingDriverIsAskedForAndTheCaveatIsGiven(@TempDir Path folder) {
    TestMap map =
        TestMap.of(
                folder,
                TestMap.type("TableSource", "connection", "db"),
                List.of(TestMap.type("TableSink", "connection", "db", "schema", "COPY")))
            .with(
                "connections",
                Map.of(
                    "db",
                    TestMap.type(
                        "JdbcConnection",
                        "url",
                        "jdbc:oracle:thin:@//127.0.0.1:%d/x".formatted(Programs.freePort()))));
    assertThat(map.run().error()).contains("ojdbc17.jar", "plugins/");
    assertThat(map.warnings())
        .anyMatch(warning -> warning.contains("Oracle has not been run against a live server"));
  }

  @Test
  void rowsThatAPolicyMayHideAreNamed() {
    Table table = table(SQL_SERVER);
    String recent = "COALESCE(OBJECT_ID('sys.security_policies')";
    assertThat(SQL_SERVER.catalog(answering(Map.of(recent, "-1"))).hiddenRows(table))
        .get()
        .asString()
        .contains("VIEW DEFINITION");
    assertThat(
            SQL_SERVER
                .catalog(answering(Map.of(recent, "-1", "fn_my_permissions", "1")))
                .hiddenRows(table))
        .isEmpty();
    assertThat(
            SQL_SERVER
                .catalog(answering(Map.of(recent, "-1", "security_predicates", "p|f")))
                .hiddenRows(table))
        .get()
        .asString()
        .contains("Turn it off");
    assertThat(ORACLE.catalog(answering(Map.of("all_policies", "p|o"))).hiddenRows(table))
        .get()
        .asString()
        .contains("EXEMPT ACCESS POLICY");
    assertThat(
            ORACLE
                .catalog(answering(Map.of("all_policies", "p|o", "session_privs", "1")))
                .hiddenRows(table))
        .isEmpty();
  }

  @Test
  void aSqlServerFromBeforeRowSecurityIsNotAskedForPolicies() {
    Catalog old =
        SQL_SERVER.catalog(
            (sql, parameters) -> {
              assertThat(sql).doesNotContain("security_predicates");
              return List.of();
            });
    assertThat(old.rowSecurity(table(SQL_SERVER))).isEmpty();
    assertThat(old.hiddenRows(table(SQL_SERVER))).isEmpty();
  }

  @Test
  void maskedColumnsAreNamedUnlessTheAccountSeesThrough() {
    Map<String, String> answers =
        new HashMap<>(
            Map.of(
                "OBJECT_ID('sys.security_policies')",
                "1",
                "sys.masked_columns",
                "pay",
                "fn_my_permissions",
                "1"));
    assertThat(SQL_SERVER.catalog(answering(answers)).hiddenRows(table(SQL_SERVER)))
        .get()
        .asString()
        .contains("columns of t are masked", "pay");
    answers.put("'UNMASK'", "1");
    assertThat(SQL_SERVER.catalog(answering(answers)).hiddenRows(table(SQL_SERVER))).isEmpty();
  }

  @Test
  void aKeyThatIsWrittenExactlyGetsNoFilter() {
    Index key =
        new Index(
            "u",
            Index.Role.UNIQUE,
            List.of("a"),
            Set.of(),
            null,
            Index.NativeDefinition.constraint("UNIQUE ([a])"));
    assertThat(SQL_SERVER.ddl().addIndex(table(SQL_SERVER, column(SQL_SERVER, "a", "int")), key))
        .isEqualTo("ALTER TABLE [s].[t] ADD CONSTRAINT [u] UNIQUE ([a])");
  }

  @Test
  void oracleGetsKeysThatItCanBuildAndNationalText() {
    assertThat(ORACLE.ddl().declare(POSTGRES.ddl().parse("timestamptz"), true))
        .isEqualTo("TIMESTAMP(6) WITH LOCAL TIME ZONE");
    assertThat(2 * 4 * ORACLE.ddl().charactersInKey(2)).isBetween(4000, 6398);
    assertThat(
            Stream.of("NVARCHAR2(9)", "NCLOB", "VARCHAR2(9)")
                .map(type -> ORACLE.isNational(ORACLE.ddl().parse(type))))
        .containsExactly(true, true, false);
  }
}
