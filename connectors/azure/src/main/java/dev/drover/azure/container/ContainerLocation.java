package dev.drover.azure.container;

import dev.drover.api.Context;
import dev.drover.api.Validation;
import dev.drover.azure.connection.AzureConnection;
import dev.drover.store.remote.ObjectStore;
import dev.drover.support.ReadAhead;
import java.io.IOException;

/**
 * A folder in a container.
 *
 * @param prefix empty, or ending in a slash
 */
public record ContainerLocation(AzureConnection connection, String container, String prefix) {
  /** Takes the prefix as people type it. */
  public static ContainerLocation of(AzureConnection connection, String container, String prefix) {
    return new ContainerLocation(connection, container, ObjectStore.folder(prefix));
  }

  public void validate(Validation validation) {
    if (!container.matches("[$]?[a-z0-9][a-z0-9-]{2,62}")) {
      validation.error(
          "container",
          "\"%s\" is not a container's name, which has small letters, digits and hyphens. Give any folder as prefix."
              .formatted(container));
    }
    if (!Container.isAddressable(prefix) || prefix.contains("./")) {
      validation.error(
          "prefix", "Azure would change it. Put / between folders, and end none with a dot.");
    }
  }

  /** A blob's address as people read it, which is not encoded. */
  public String url(String name) {
    return connection.endpoint() + "/" + container + "/" + name;
  }

  public String name(String url) {
    return url.substring(url("").length());
  }

  public String root() {
    return url(prefix);
  }

  public Container open(Context context) throws IOException {
    return new Container(context.session(connection), this, ReadAhead.window(context));
  }
}
