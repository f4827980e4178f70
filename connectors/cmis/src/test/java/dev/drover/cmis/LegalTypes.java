package dev.drover.cmis;

import java.math.BigInteger;
import java.util.List;
import org.apache.chemistry.opencmis.commons.definitions.MutableDocumentTypeDefinition;
import org.apache.chemistry.opencmis.commons.definitions.MutablePropertyDefinition;
import org.apache.chemistry.opencmis.commons.definitions.MutablePropertyIntegerDefinition;
import org.apache.chemistry.opencmis.commons.definitions.MutablePropertyStringDefinition;
import org.apache.chemistry.opencmis.commons.definitions.MutableTypeDefinition;
import org.apache.chemistry.opencmis.commons.enums.Cardinality;
import org.apache.chemistry.opencmis.commons.enums.ContentStreamAllowed;
import org.apache.chemistry.opencmis.commons.enums.PropertyType;
import org.apache.chemistry.opencmis.commons.enums.Updatability;
import org.apache.chemistry.opencmis.server.support.TypeDefinitionFactory;
import org.apache.chemistry.opencmis.server.support.TypeManager;

/** The content model that the example map writes to, with a constraint of each kind. */
final class LegalTypes {
  private static final TypeDefinitionFactory FACTORY = TypeDefinitionFactory.newInstance();

  private LegalTypes() {}

  static void addTo(TypeManager types) {
    MutableDocumentTypeDefinition document = document(types, "legal:document");
    document.setIsVersionable(true);
    ((MutablePropertyStringDefinition) add(document, "legal:title", PropertyType.STRING))
        .setMaxLength(BigInteger.valueOf(60));
    add(document, "legal:keywords", PropertyType.STRING).setCardinality(Cardinality.MULTI);
    ((MutablePropertyIntegerDefinition) add(document, "legal:pages", PropertyType.INTEGER))
        .setMinValue(BigInteger.ONE);
    add(document, "legal:amount", PropertyType.DECIMAL);
    add(document, "legal:signed", PropertyType.DATETIME);
    add(document, "legal:final", PropertyType.BOOLEAN);
    add(document, "legal:number", PropertyType.STRING).setUpdatability(Updatability.READONLY);
    MutablePropertyStringDefinition status =
        (MutablePropertyStringDefinition) add(document, "legal:status", PropertyType.STRING);
    status.setIsOpenChoice(false);
    status.setChoices(
        List.of(FACTORY.createChoice("Draft", "draft"), FACTORY.createChoice("Signed", "signed")));
    types.addTypeDefinition(document, false);

    MutableDocumentTypeDefinition deed = document(types, "legal:deed");
    deed.setContentStreamAllowed(ContentStreamAllowed.REQUIRED);
    add(deed, "legal:notary", PropertyType.STRING).setIsRequired(true);
    types.addTypeDefinition(deed, false);

    MutableTypeDefinition origin = child(types, "cmis:secondary", "legal:origin");
    add(origin, "legal:sourceId", PropertyType.STRING);
    add(origin, "legal:created", PropertyType.DATETIME);
    add(origin, "legal:author", PropertyType.STRING);
    add(origin, "legal:modified", PropertyType.DATETIME);
    add(origin, "legal:versionLabels", PropertyType.STRING).setCardinality(Cardinality.MULTI);
    types.addTypeDefinition(origin, false);
  }

  private static MutableDocumentTypeDefinition document(TypeManager types, String id) {
    return (MutableDocumentTypeDefinition) child(types, "cmis:document", id);
  }

  private static MutableTypeDefinition child(TypeManager types, String parent, String id) {
    return FACTORY.createChildTypeDefinition(types.getTypeById(parent).getTypeDefinition(), id);
  }

  private static MutablePropertyDefinition<?> add(
      MutableTypeDefinition owner, String id, PropertyType type) {
    MutablePropertyDefinition<?> property =
        FACTORY.createPropertyDefinition(
            id,
            id,
            id,
            type,
            Cardinality.SINGLE,
            Updatability.READWRITE,
            false,
            false,
            true,
            false);
    owner.addPropertyDefinition(property);
    return property;
  }
}
