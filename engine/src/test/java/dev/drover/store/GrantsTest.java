package dev.drover.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.api.Context;
import dev.drover.api.Document;
import dev.drover.api.Permission;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GrantsTest {
  private final List<Object> flags = new ArrayList<>();
  private final Context context =
      (Context)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Context.class},
              (proxy, method, arguments) -> flags.add(arguments[0]));
  private final Document document =
      Document.of("a", "a")
          .withPermissions(
              List.of(
                  new Permission(Permission.Kind.RESTRICT, "temps", List.of("read")),
                  new Permission(Permission.Kind.ALLOW, "sales", List.of("delete")),
                  new Permission(Permission.Kind.ALLOW, "sales", List.of("read", "execute")),
                  new Permission(Permission.Kind.ALLOW, "drop box", List.of("write_data")),
                  new Permission(
                      Permission.Kind.ALLOW,
                      "creator",
                      List.of("full_control"),
                      List.of(Permission.Inheritance.ONLY_BELOW))));

  @Test
  void aDenialFailsTheDocumentOrIsFlagged() {
    assertThatThrownBy(() -> Grants.of(document.permissions(), Grants.Policy.EXACT, "It", context))
        .hasMessageContaining("temps");
    assertThat(
            Grants.of(document.permissions(), Grants.Policy.GRANTS_ONLY, "It", context)
                .orElseThrow()
                .entries())
        .containsExactly("write for sales");
    assertThat(flags).singleElement().asString().contains("temps", "widens");
  }

  @Test
  void whatIsReadBackIsHeldAgainstTheMark() {
    Piece piece =
        PermissionMark.on(Piece.of("a", Receipts.EMPTY), List.of("read for a", "write for b"));
    assertThat(PermissionMark.difference(piece, List.of("write for b", "read for a"))).isEmpty();
    assertThat(PermissionMark.difference(piece, List.of("read for a", "read for c")).orElseThrow())
        .endsWith("lacks write for b, has read for c");
  }
}
