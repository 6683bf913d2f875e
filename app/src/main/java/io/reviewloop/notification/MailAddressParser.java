package io.reviewloop.notification;

import io.reviewloop.platform.messages.TextFormat;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.util.Optional;

/** Parses {@code dev@example.com} and {@code Dev <dev@example.com>}. */
public final class MailAddressParser {
    private MailAddressParser() {}

    /** Accepts exactly one mailbox with an ASCII address, which every server takes. The name may be in any script. */
    public static Optional<InternetAddress> parse(String text) {
        try {
            var given = new InternetAddress(TextFormat.oneLine(text), true);
            return given.getAddress().matches("[!-~&&[^@:;]]+@[\\w.-]+")
                    ? Optional.of(new InternetAddress(given.getAddress(), given.getPersonal(), "UTF-8"))
                    : Optional.empty();
        } catch (AddressException | UnsupportedEncodingException e) {
            return Optional.empty();
        }
    }
}
