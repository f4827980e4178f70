package dev.drover.cmis;

import static java.util.Objects.requireNonNull;

import dev.drover.api.ItemException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.chemistry.opencmis.commons.PropertyIds;
import org.apache.chemistry.opencmis.commons.data.PropertyData;
import org.apache.chemistry.opencmis.commons.definitions.DocumentTypeDefinition;
import org.apache.chemistry.opencmis.commons.definitions.PropertyDefinition;
import org.apache.chemistry.opencmis.commons.enums.Updatability;
import org.apache.chemistry.opencmis.commons.impl.dataobjects.PropertyIdImpl;
import org.jspecify.annotations.Nullable;

/**
 * What a document is to be in the repository, checked against its types.
 *
 * @param definitions of every property of those types
 * @param values of the properties to set; never empty lists
 */
record Form(
    DocumentTypeDefinition type,
    List<String> secondaryTypes,
    Map<String, PropertyDefinition<?>> definitions,
    Map<String, List<Object>> values,
    @Nullable String comment) {

  boolean versionable() {
    return Boolean.TRUE.equals(type.isVersionable());
  }

  Form named(String name) {
    Map<String, List<Object>> named = new LinkedHashMap<>(values);
    named.put(PropertyIds.NAME, Values.checked(definition(PropertyIds.NAME), name));
    return new Form(type, secondaryTypes, definitions, named, comment);
  }

  Map<String, String> fingerprints() {
    Map<String, String> fingerprints = new TreeMap<>();
    values.forEach((id, each) -> fingerprints.put(id, Values.fingerprint(each)));
    return fingerprints;
  }

  List<PropertyData<?>> forCreation() {
    List<PropertyData<?>> properties = data(values.keySet());
    properties.add(new PropertyIdImpl(PropertyIds.OBJECT_TYPE_ID, type.getId()));
    if (!secondaryTypes.isEmpty()) {
      properties.add(new PropertyIdImpl(PropertyIds.SECONDARY_OBJECT_TYPE_IDS, secondaryTypes));
    }
    return properties;
  }

  /**
   * What has to be sent to make an object agree.
   *
   * @param earlier the properties that Drover set before, which are cleared if the form lacks them
   * @param checkedOut whether the object is a working copy
   */
  List<PropertyData<?>> changes(Node object, Collection<String> earlier, boolean checkedOut) {
    Set<String> ids = new LinkedHashSet<>(values.keySet());
    earlier.stream().filter(definitions::containsKey).forEach(ids::add);
    ids.removeIf(
        id -> {
          Updatability updatability = definition(id).getUpdatability();
          if (checkedOut) {
            // Not every repository carries a version's properties over to the next.
            return updatability != Updatability.READWRITE
                && updatability != Updatability.WHENCHECKEDOUT;
          }
          return updatability != Updatability.READWRITE
              || Values.fingerprint(valuesOf(id)).equals(Values.fingerprint(object.values(id)));
        });
    List<PropertyData<?>> changes = data(ids);
    // The list replaces the object's own, to which the repository may have added.
    Set<String> secondary = new LinkedHashSet<>(object.secondaryTypes());
    secondary.addAll(secondaryTypes);
    if (!secondaryTypes.isEmpty()
        && (!changes.isEmpty() || secondary.size() > object.secondaryTypes().size())) {
      changes.add(
          new PropertyIdImpl(PropertyIds.SECONDARY_OBJECT_TYPE_IDS, List.copyOf(secondary)));
    }
    return changes;
  }

  /** Refuses an object that did not keep what it was given. */
  void checkKept(Node object) {
    values.forEach(
        (id, sent) -> {
          if (!Values.fingerprint(sent).equals(Values.fingerprint(object.values(id)))) {
            throw Values.refusal(
                id,
                "was sent as %s, but the repository kept %s"
                    .formatted(Values.quoted(sent), Values.quoted(object.values(id))));
          }
        });
    if (!object.secondaryTypes().containsAll(secondaryTypes)) {
      throw new ItemException(
          "type", "The repository did not keep the secondary types " + secondaryTypes + ".");
    }
  }

  private List<Object> valuesOf(String id) {
    return values.getOrDefault(id, List.of());
  }

  private PropertyDefinition<?> definition(String id) {
    return requireNonNull(definitions.get(id), id);
  }

  private List<PropertyData<?>> data(Collection<String> ids) {
    List<PropertyData<?>> data = new ArrayList<>();
    ids.forEach(id -> data.add(Values.data(id, valuesOf(id))));
    return data;
  }
}
