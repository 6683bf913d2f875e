package io.reviewloop.notification;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.mail.MailAuthenticationException;
import org.springframework.mail.MailException;
import org.springframework.mail.MailSendException;
import org.springframework.mail.javamail.JavaMailSender;

/** Sends plain-text mail to one address, so that a failing mailbox cannot block or duplicate another's mail. */
public record EmailChannel(
        JavaMailSender sender, InternetAddress from, InternetAddress to, NotificationRenderer renderer)
        implements NotificationChannel {
    /** Matches an SMTP error's codes, as in "550 5.1.1". The server's own text after them is not stored. */
    private static final Pattern SMTP_ERROR_CODES = Pattern.compile("[45]\\d\\d\\b(?: [45]\\.\\d{1,3}\\.\\d{1,3})?");

    @Override
    public void send(String notification) {
        NotificationMessage message = renderer.renderMessage(notification);
        try {
            sender.send(mail -> compose(mail, message));
        } catch (MailException e) {
            throw toDeliveryException(e);
        }
    }

    private void compose(MimeMessage mail, NotificationMessage message) throws MessagingException {
        mail.setFrom(from);
        mail.setRecipient(MimeMessage.RecipientType.TO, to);
        mail.setSubject("[ReviewLoop] " + message.headline(), "UTF-8");
        // The Message-ID is the same on every retry, so that a mailbox can detect duplicates.
        String domain = from.getAddress().substring(from.getAddress().lastIndexOf('@'));
        mail.setHeader("Message-ID", "<" + message.id() + domain + ">");
        mail.setHeader("Auto-Submitted", "auto-generated");
        String links = message.links().stream()
                .map(link -> link.label() + ": " + link.url() + "\n")
                .collect(Collectors.joining());
        mail.setText(
                String.join("\n\n", message.headline(), String.join("\n\n", message.paragraphs()), links), "UTF-8");
    }

    private static NotificationDeliveryException toDeliveryException(MailException failure) {
        Optional<String> errorCodes = causes(failure)
                .map(cause -> SMTP_ERROR_CODES.matcher(String.valueOf(cause.getMessage())))
                .filter(Matcher::lookingAt)
                .map(Matcher::group)
                .findFirst();
        if (errorCodes.isPresent() && errorCodes.get().startsWith("4")) {
            return NotificationDeliveryException.retryable("SMTP %s.".formatted(errorCodes.get()), null);
        }
        if (failure instanceof MailAuthenticationException) {
            return NotificationDeliveryException.permanent(
                    "The mail server refused the login. Check spring.mail.username and spring.mail.password.");
        }
        return errorCodes
                .map(codes -> NotificationDeliveryException.permanent(
                        "SMTP %s. Check the addresses, and that the server lets this sender relay.".formatted(codes)))
                .orElseGet(() -> NotificationDeliveryException.noAnswer(failure));
    }

    /** Spring stores the failure of an individual message outside the exception's chain of causes. */
    private static Stream<Throwable> causes(MailException failure) {
        Throwable first = failure instanceof MailSendException sending && sending.getMessageExceptions().length > 0
                ? sending.getMessageExceptions()[0]
                : failure;
        return Stream.iterate(first, Objects::nonNull, Throwable::getCause);
    }
}
