package io.reviewloop.secrets;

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

/** Masks what another encoder has made of a log event, and so covers the message, the stack trace and any field alike. */
public final class MaskingEncoder extends EncoderBase<ILoggingEvent> {
    private final Encoder<ILoggingEvent> format;
    private final Masking masking;

    private MaskingEncoder(Encoder<ILoggingEvent> format, Masking masking) {
        this.format = format instanceof MaskingEncoder earlier ? earlier.format : format;
        this.masking = masking;
    }

    /** Puts one around the encoder of each appender, in place of any earlier one. */
    public static void install(LoggerContext logging, Masking masking) {
        logging.getLoggerList().forEach(logger -> cover(logger, masking));
    }

    @SuppressWarnings("unchecked") // An appender of these events passes on the same events.
    private static void cover(AppenderAttachable<ILoggingEvent> parent, Masking masking) {
        parent.iteratorForAppenders().forEachRemaining(appender -> {
            if (appender instanceof OutputStreamAppender<ILoggingEvent> stream) {
                stream.setEncoder(new MaskingEncoder(stream.getEncoder(), masking));
            } else if (appender instanceof AppenderAttachable<?> relay) {
                cover((AppenderAttachable<ILoggingEvent>) relay, masking);
            }
        });
    }

    @Override
    public byte[] encode(ILoggingEvent event) {
        byte[] encoded = format.encode(event);
        // Byte for byte where there is nothing to mask, whatever the console's character set.
        String line = new String(encoded, UTF_8);
        String masked = format instanceof StructuredLogEncoder ? maskJson(line) : masking.mask(line);
        return masked.equals(line) ? encoded : masked.getBytes(UTF_8);
    }

    /** Value by value: escapes would hide a secret from the masking, which in turn would eat quotes. */
    private String maskJson(String line) {
        try {
            return JsonMapper.shared()
                            .writeValueAsString(mask(JsonMapper.shared().readTree(line))) + "\n";
        } catch (JacksonException operatorsOwnFormat) {
            return masking.mask(line);
        }
    }

    private JsonNode mask(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().forEach(member -> member.setValue(mask(member.getValue())));
        } else if (node instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(index -> array.set(index, mask(array.get(index))));
        }
        return node.isString() ? StringNode.valueOf(masking.mask(node.stringValue())) : node;
    }

    @Override
    public byte[] headerBytes() {
        return format.headerBytes();
    }

    @Override
    public byte[] footerBytes() {
        return format.footerBytes();
    }
}
