package io.reviewloop.startup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import io.reviewloop.platform.secrets.MaskingEncoder;
import io.reviewloop.platform.secrets.SecretMasker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.logging.logback.StructuredLogEncoder;
import org.springframework.core.env.Environment;
import org.springframework.core.env.StandardEnvironment;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LogMaskingTest {
    /** Contains characters that JSON escapes. */
    private static final String SERVICE_SECRET = "correct\"horse\\battery";

    private static final String TOKEN_SHAPED_TEXT = "ghp_" + "aB3".repeat(12);

    private final LoggerContext logging = new LoggerContext();

    private String logged(Encoder<ILoggingEvent> encoder) {
        logging.setMDCAdapter(new LogbackMDCAdapter());
        logging.putObject(Environment.class.getName(), new StandardEnvironment());
        encoder.setContext(logging);
        encoder.start();
        var out = new ByteArrayOutputStream();
        var appender = new OutputStreamAppender<ILoggingEvent>();
        appender.setContext(logging);
        appender.setEncoder(encoder);
        appender.setOutputStream(out);
        appender.start();
        logging.getLogger("ROOT").addAppender(appender);
        MaskingEncoder.install(logging, new SecretMasker(List.of()));
        MaskingEncoder.install(logging, new SecretMasker(List.of(SERVICE_SECRET)));

        var failure = new IllegalStateException(
                "with " + SERVICE_SECRET, new IOException("https://x:hunter2@example.invalid " + TOKEN_SHAPED_TEXT));
        failure.addSuppressed(new IOException("password=hunter2"));
        logging.getMDCAdapter().put("loop", "7");
        logging.getLogger("test").warn("Fähre {} token=\"hunter2\"", SERVICE_SECRET, failure);
        return out.toString(UTF_8);
    }

    @Test
    void aPlainLineAndItsStackTraceAreMasked() {
        var plain = new PatternLayoutEncoder();
        plain.setPattern("%m%n%ex");
        plain.setCharset(UTF_8);

        assertThat(logged(plain))
                .startsWith("Fähre *** token=***\n")
                .contains("with ***", "Caused by", "Suppressed", "LogMaskingTest.logged")
                .doesNotContain("horse", "hunter2", TOKEN_SHAPED_TEXT);
    }

    @ParameterizedTest
    @CsvSource({"ecs, message, loop", "logstash, message, loop", "gelf, short_message, _loop"})
    void aStructuredLineIsMaskedAndStaysOneLineOfJson(String format, String message, String loop) {
        var structured = new StructuredLogEncoder();
        structured.setFormat(format);

        String line = logged(structured);

        assertThat(line)
                .hasLineCount(1)
                .endsWith("\n")
                .contains("with ***", "Caused by")
                .doesNotContain("horse", "hunter2", TOKEN_SHAPED_TEXT);
        JsonNode json = JsonMapper.shared().readTree(line);
        assertThat(json.path(message).asString()).isEqualTo("Fähre *** token=***");
        assertThat(json.path(loop).asString()).isEqualTo("7");
    }
}
