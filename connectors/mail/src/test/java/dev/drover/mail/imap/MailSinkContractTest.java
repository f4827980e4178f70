package dev.drover.mail.imap;

import dev.drover.api.Digest;
import dev.drover.mail.Account;
import dev.drover.mail.Dovecot;
import dev.drover.testkit.SinkContract;
import dev.drover.testkit.TestMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;

class MailSinkContractTest extends SinkContract {
  @RegisterExtension static final Dovecot dovecot = Dovecot.with("");

  private final Account account = dovecot.newAccount();

  @Override
  protected Map<String, Object> sink() {
    return TestMap.type("MailSink", "connection", "mail", "settleTime", "300ms");
  }

  @Override
  protected Map<String, Object> connections() {
    return Map.of("mail", account.connection());
  }

  @Override
  protected List<Digest> stored() {
    return account.mail().stream().map(Account.Mail::digest).toList();
  }

  @Override
  protected void lose(String target) {
    account.delete("INBOX", Long.parseLong(target.substring(target.lastIndexOf('=') + 1)));
  }

  @Override
  protected boolean takesEmptyContent() {
    return false;
  }
}
