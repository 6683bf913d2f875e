package io.reviewloop.notification;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import jakarta.mail.internet.InternetAddress;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mail.javamail.JavaMailSenderImpl;

/** Tests SMTP rejections with a scripted server, because GreenMail accepts every address. */
class EmailRejectionTest {
    @ParameterizedTest
    @CsvSource({"RCPT, 450 4.2.0, true", "RCPT, 550 5.1.1, false", "MAIL, 421, true", "DATA, 554 5.7.1, false"})
    void onlyATemporaryRefusalIsRetried(String command, String codes, boolean temporary) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var session = CompletableFuture.runAsync(() -> refuse(server, command, codes + " The server's own words"));
            var sender = new JavaMailSenderImpl();
            sender.setHost(server.getInetAddress().getHostAddress());
            sender.setPort(server.getLocalPort());
            var address = new InternetAddress("dev@example.invalid");
            var channel =
                    new EmailChannel(sender, address, address, new NotificationRenderer(() -> "https://home.invalid"));

            NotificationDeliveryException failure = catchThrowableOfType(
                    NotificationDeliveryException.class, () -> channel.send("{\"id\": \"1\", \"type\": \"test\"}"));

            assertThat(failure).hasMessageStartingWith("SMTP " + codes + ".").hasMessageNotContaining("own words");
            assertThat(failure.isTemporary()).isEqualTo(temporary);
            session.join();
        }
    }

    private static void refuse(ServerSocket server, String command, String refusal) {
        try (Socket client = server.accept()) {
            var in = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            var out = new PrintStream(client.getOutputStream(), true, US_ASCII);
            out.print("220 Ready\r\n");
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                out.print((line.startsWith(command) ? refusal : "250 OK") + "\r\n");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
