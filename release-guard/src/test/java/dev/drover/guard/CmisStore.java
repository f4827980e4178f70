package dev.drover.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.chemistry.opencmis.client.api.CmisObject;
import org.apache.chemistry.opencmis.client.api.Document;
import org.apache.chemistry.opencmis.client.api.Folder;
import org.apache.chemistry.opencmis.client.api.ObjectId;
import org.apache.chemistry.opencmis.client.api.Session;
import org.apache.chemistry.opencmis.client.runtime.SessionFactoryImpl;
import org.apache.chemistry.opencmis.commons.SessionParameter;
import org.apache.chemistry.opencmis.commons.data.Ace;
import org.apache.chemistry.opencmis.commons.enums.BindingType;
import org.apache.chemistry.opencmis.commons.enums.VersioningState;
import org.apache.chemistry.opencmis.commons.impl.dataobjects.ContentStreamImpl;
import org.apache.chemistry.opencmis.inmemory.ConfigConstants;
import org.apache.chemistry.opencmis.inmemory.server.InMemoryServiceFactoryImpl;
import org.apache.chemistry.opencmis.server.impl.CmisRepositoryContextListener;
import org.apache.chemistry.opencmis.server.impl.browser.CmisBrowserBindingServlet;
import org.apache.chemistry.opencmis.server.shared.BasicAuthCallContextHandler;
import org.apache.commons.io.FileUtils;

/** OpenCMIS's in-memory repository. Its documents keep no versions. */
final class CmisStore implements Store {
  private final Path work = Files.createTempDirectory("cmis");
  private final Tomcat tomcat = new Tomcat();
  private final String address;
  private final Session client;

  CmisStore() throws IOException, LifecycleException {
    InMemoryServiceFactoryImpl factory = new InMemoryServiceFactoryImpl();
    factory.init(
        new HashMap<>(
            Map.of(
                ConfigConstants.REPOSITORY_ID, "test", ConfigConstants.TEMP_DIR, work.toString())));
    tomcat.setSilent(true);
    tomcat.setBaseDir(work.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    var context = tomcat.addContext("", null);
    context
        .getServletContext()
        .setAttribute(CmisRepositoryContextListener.SERVICES_FACTORY, factory);
    Tomcat.addServlet(context, "browser", new CmisBrowserBindingServlet())
        .addInitParameter("callContextHandler", BasicAuthCallContextHandler.class.getName());
    context.addServletMappingDecoded("/browser/*", "browser");
    tomcat.start();
    address = "127.0.0.1:" + tomcat.getConnector().getLocalPort();
    client =
        SessionFactoryImpl.newInstance()
            .createSession(
                new HashMap<>(
                    Map.of(
                        SessionParameter.BINDING_TYPE,
                        BindingType.BROWSER.value(),
                        SessionParameter.BROWSER_URL,
                        "http://" + address + "/browser",
                        SessionParameter.REPOSITORY_ID,
                        "test",
                        SessionParameter.USER,
                        "Admin",
                        SessionParameter.PASSWORD,
                        Product.PASSWORD)));
    client.getDefaultContext().setCacheEnabled(false);
  }

  @Override
  public List<Section> save() throws IOException {
    List<Section> sections = new ArrayList<>();
    for (Document document : documents(client.getRootFolder())) {
      try (InputStream in = document.getContentStream().getStream()) {
        sections.add(
            Section.of("cmis", document.getPaths().get(0), new String(in.readAllBytes(), UTF_8))
                .with("description", document.getDescription())
                .with(
                    "access",
                    client.getAcl(document, true).getAces().stream()
                        .collect(Collectors.toMap(Ace::getPrincipalId, Ace::getPermissions))));
      }
    }
    return sections;
  }

  @Override
  public void restore(Section section) {
    int slash = section.name().lastIndexOf('/');
    String name = section.name().substring(slash + 1);
    ObjectId created =
        client.createDocument(
            Map.of(
                "cmis:name",
                name,
                "cmis:objectTypeId",
                "cmis:document",
                "cmis:description",
                section.get("description")),
            client.createPath(section.name().substring(0, slash), "cmis:folder"),
            new ContentStreamImpl(name, "text/plain", section.text()),
            VersioningState.NONE);
    if (section.attributes().get("access") instanceof Map<?, ?> access) {
      client.setAcl(
          created,
          access.entrySet().stream()
              .map(
                  entry ->
                      client
                          .getObjectFactory()
                          .createAce(
                              entry.getKey().toString(),
                              ((List<?>) entry.getValue()).stream().map(String::valueOf).toList()))
              .toList());
    }
  }

  @Override
  public Map<String, String> particulars() {
    Map<String, String> particulars = new HashMap<>(Map.of("cmis", address));
    for (Document document : documents(client.getRootFolder())) {
      particulars.put("id of " + document.getName(), "\"id\":\"" + document.getId() + '"');
    }
    return particulars;
  }

  @Override
  public void close() throws IOException {
    try {
      tomcat.stop();
      tomcat.destroy();
    } catch (LifecycleException e) {
      throw new IOException(e);
    }
    FileUtils.deleteDirectory(work.toFile());
  }

  private static List<Document> documents(Folder folder) {
    List<Document> documents = new ArrayList<>();
    for (CmisObject child : folder.getChildren()) {
      documents.addAll(
          child instanceof Folder inner ? documents(inner) : List.of((Document) child));
    }
    return documents;
  }
}
