package io.reviewloop.notify;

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

/** Sends plain-text mail to one address, so that a refused or full mailbox neither stops nor doubles another's mail. */
public record EmailChannel(JavaMailSender sender, InternetAddress from, InternetAddress to, Messages messages)
        implements Channel {
    /** The codes that open a server's refusal, as in "550 5.1.1". The rest is the server's own text, and is not kept. */
    private static final Pattern REFUSAL = Pattern.compile("[45]\\d\\d\\b(?: [45]\\.\\d{1,3}\\.\\d{1,3})?");

    @Override
    public void send(String notification) throws Undelivered {
        Message message = messages.of(notification);
        try {
            sender.send(mail -> compose(mail, message));
        } catch (MailException e) {
            throw explain(e);
        }
    }

    private void compose(MimeMessage mail, Message message) throws MessagingException {
        mail.setFrom(from);
        mail.setRecipient(MimeMessage.RecipientType.TO, to);
        mail.setSubject("[ReviewLoop] " + message.headline(), "UTF-8");
        // The same on every retry, so that a mailbox can tell a second copy.
        String domain = from.getAddress().substring(from.getAddress().lastIndexOf('@'));
        mail.setHeader("Message-ID", "<" + message.id() + domain + ">");
        mail.setHeader("Auto-Submitted", "auto-generated");
        String links = message.links().stream()
                .map(link -> link.label() + ": " + link.url() + "\n")
                .collect(Collectors.joining());
        mail.setText(
                String.join("\n\n", message.headline(), String.join("\n\n", message.paragraphs()), links), "UTF-8");
    }

    private static Undelivered explain(MailException failure) {
        Optional<String> refusal = causes(failure)
                .map(cause -> REFUSAL.matcher(String.valueOf(cause.getMessage())))
                .filter(Matcher::lookingAt)
                .map(Matcher::group)
                .findFirst();
        if (refusal.isPresent() && refusal.get().startsWith("4")) {
            return Undelivered.forNow("SMTP %s.".formatted(refusal.get()), null);
        }
        if (failure instanceof MailAuthenticationException) {
            return Undelivered.forGood(
                    "The mail server refused the login. Check spring.mail.username and spring.mail.password.");
        }
        return refusal.map(codes -> Undelivered.forGood(
                        "SMTP %s. Check the addresses, and that the server lets this sender relay.".formatted(codes)))
                .orElseGet(() -> Undelivered.noAnswer(failure));
    }

    /** Spring keeps the failure of a single message beside the chain of causes. */
    private static Stream<Throwable> causes(MailException failure) {
        Throwable first = failure instanceof MailSendException sending && sending.getMessageExceptions().length > 0
                ? sending.getMessageExceptions()[0]
                : failure;
        return Stream.iterate(first, Objects::nonNull, Throwable::getCause);
    }
}
