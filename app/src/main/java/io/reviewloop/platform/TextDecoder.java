package io.reviewloop.platform;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileCopyUtils;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns the files that people write into text. */
public final class TextDecoder {
    private TextDecoder() {}

    /**
     * Decodes UTF-8, or UTF-16 with a byte order mark, which is what Windows PowerShell writes. The mark is dropped.
     *
     * @throws CharacterCodingException if the bytes are in another encoding
     */
    public static String decode(byte[] bytes) throws IOException {
        return FileCopyUtils.copyToString(new UnicodeReader(new ByteArrayInputStream(bytes)));
    }

    public static String read(Path file) throws IOException {
        return decode(Files.readAllBytes(file));
    }

    /** For text that has already been decoded as UTF-8, which keeps the marks. */
    public static String removeByteOrderMarks(String text) {
        return text.replace("\uFEFF", "");
    }
}
