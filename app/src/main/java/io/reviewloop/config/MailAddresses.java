package io.reviewloop.config;

import io.reviewloop.model.Prose;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.util.Optional;

/** Reads {@code dev@example.com} and {@code Dev <dev@example.com>}. */
public final class MailAddresses {
    private MailAddresses() {}

    /** Empty unless it is one mailbox, in the ASCII that every server takes. The name may be in any script. */
    public static Optional<InternetAddress> parse(String text) {
        try {
            var given = new InternetAddress(Prose.oneLine(text), true);
            return given.getAddress().matches("[!-~&&[^@:;]]+@[\\w.-]+")
                    ? Optional.of(new InternetAddress(given.getAddress(), given.getPersonal(), "UTF-8"))
                    : Optional.empty();
        } catch (AddressException | UnsupportedEncodingException e) {
            return Optional.empty();
        }
    }
}
