package io.reviewloop.platform.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.EncoderBase;
import ch.qos.logback.core.spi.AppenderAttachable;
import java.util.stream.IntStream;
import org.springframework.boot.logging.logback.StructuredLogEncoder;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Masks secrets in another log encoder's output, which covers the message, the stack trace and every other field. */
public final class MaskingEncoder extends EncoderBase<ILoggingEvent> {
    private final Encoder<ILoggingEvent> delegate;
    private final SecretMasker secretMasker;

    private MaskingEncoder(Encoder<ILoggingEvent> delegate, SecretMasker secretMasker) {
        this.delegate = delegate instanceof MaskingEncoder earlier ? earlier.delegate : delegate;
        this.secretMasker = secretMasker;
    }

    /** Wraps the encoder of each appender, replacing any masking encoder that was installed earlier. */
    public static void install(LoggerContext logging, SecretMasker secretMasker) {
        logging.getLoggerList().forEach(logger -> wrapAppenders(logger, secretMasker));
    }

    @SuppressWarnings("unchecked") // An appender of logging events passes on the same type of event.
    private static void wrapAppenders(AppenderAttachable<ILoggingEvent> parent, SecretMasker secretMasker) {
        parent.iteratorForAppenders().forEachRemaining(appender -> {
            if (appender instanceof OutputStreamAppender<ILoggingEvent> stream) {
                stream.setEncoder(new MaskingEncoder(stream.getEncoder(), secretMasker));
            } else if (appender instanceof AppenderAttachable<?> relay) {
                wrapAppenders((AppenderAttachable<ILoggingEvent>) relay, secretMasker);
            }
        });
    }

    @Override
    public byte[] encode(ILoggingEvent event) {
        byte[] encoded = delegate.encode(event);
        // If there is nothing to mask, return the original bytes, whatever the console's character set.
        String line = new String(encoded, UTF_8);
        String masked = delegate instanceof StructuredLogEncoder ? maskJson(line) : secretMasker.mask(line);
        return masked.equals(line) ? encoded : masked.getBytes(UTF_8);
    }

    /** Masks each value separately: escapes could hide a secret in the raw line, and masking could remove quotes. */
    private String maskJson(String line) {
        try {
            return JsonMapper.shared()
                            .writeValueAsString(mask(JsonMapper.shared().readTree(line))) + "\n";
        } catch (JacksonException notJson) {
            return secretMasker.mask(line);
        }
    }

    private JsonNode mask(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().forEach(member -> member.setValue(mask(member.getValue())));
        } else if (node instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(index -> array.set(index, mask(array.get(index))));
        }
        return node.isString() ? StringNode.valueOf(secretMasker.mask(node.stringValue())) : node;
    }

    @Override
    public byte[] headerBytes() {
        return delegate.headerBytes();
    }

    @Override
    public byte[] footerBytes() {
        return delegate.footerBytes();
    }
}
