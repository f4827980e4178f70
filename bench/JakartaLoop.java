import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.Session;
import jakarta.mail.Store;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/**
 * The usual way to save a mailbox with Jakarta Mail. Its arguments are the port, user, password,
 * directory and stride. It saves every stride-th message and prints the seconds spent on those.
 */
public final class JakartaLoop {
  public static void main(String[] arguments) throws Exception {
    Properties properties = new Properties();
    properties.put("mail.imap.fetchsize", "1048576");
    int stride = Integer.parseInt(arguments[4]);
    long saving = 0;
    int seen = 0;
    try (Store store = Session.getInstance(properties).getStore("imap")) {
      store.connect("127.0.0.1", Integer.parseInt(arguments[0]), arguments[1], arguments[2]);
      for (Folder folder : store.getDefaultFolder().list("*")) {
        folder.open(Folder.READ_ONLY);
        for (Message message : folder.getMessages()) {
          if (seen++ % stride == 0) {
            long start = System.nanoTime();
            Path file = Path.of(arguments[3], seen + ".eml");
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
              message.writeTo(out);
            }
            saving += System.nanoTime() - start;
          }
        }
        folder.close(false);
      }
    }
    System.out.println(saving / 1e9);
  }
}
