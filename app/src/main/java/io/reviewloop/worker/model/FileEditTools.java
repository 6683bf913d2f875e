package io.reviewloop.worker.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The tools that edit, create, move and delete files. Each works on one file, so the guard sees every file. */
record FileEditTools(WorktreeFiles files) {
    String edit(String path, String passage, String replacement) throws ToolException, IOException {
        Path file = files.resolve(path);
        String text;
        try {
            text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(files.readText(file)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new ToolException("%s is not UTF-8, so an edit would damage it.".formatted(path));
        }
        Files.write(file, replaceOnce(text, passage, replacement).getBytes(UTF_8));
        return "Edited %s.".formatted(path);
    }

    /** Models write only line feeds, so the passage matches either line ending, and the replacement gets the file's. */
    private static String replaceOnce(String text, String passage, String replacement) throws ToolException {
        String plainText = text.replace("\r\n", "\n");
        String plainPassage = passage.replace("\r\n", "\n");
        int start = plainText.indexOf(plainPassage);
        if (start < 0) {
            throw new ToolException(
                    "old_str is not in the file. View the file, and copy the passage without line numbers.");
        }
        if (start != plainText.lastIndexOf(plainPassage)) {
            throw new ToolException("old_str is empty or occurs more than once. Include more of the text around it.");
        }
        int from = skip(text, 0, start);
        int lineEnd = text.indexOf('\n', from) >= 0 ? text.indexOf('\n', from) : text.lastIndexOf('\n');
        String lineEnding = text.startsWith("\r\n", lineEnd - 1) ? "\r\n" : "\n";
        return text.substring(0, from)
                + replacement.replace("\r\n", "\n").replace("\n", lineEnding)
                + text.substring(skip(text, from, plainPassage.length()));
    }

    /** Returns the index after this many characters, counting CRLF as one. */
    private static int skip(String text, int from, int characters) {
        int index = from;
        for (int i = 0; i < characters; i++) {
            index += text.startsWith("\r\n", index) ? 2 : 1;
        }
        return index;
    }

    String create(String path, String content) throws ToolException, IOException {
        Files.write(prepareNewFile(path), content.getBytes(UTF_8));
        return "Created %s.".formatted(path);
    }

    /** A link is not moved, because it would then point somewhere else. */
    String move(String source, String destination) throws ToolException, IOException {
        Path file = files.resolveEntry(source);
        files.requireFile(file);
        Files.move(file, prepareNewFile(destination));
        return "Moved %s to %s.".formatted(source, destination);
    }

    /** Deleting a link leaves its target alone. */
    String delete(String path) throws ToolException, IOException {
        Path file = files.resolveEntry(path);
        if (!Files.isSymbolicLink(file)) {
            files.requireFile(file);
        }
        Files.delete(file);
        return "Deleted %s.".formatted(path);
    }

    private Path prepareNewFile(String path) throws ToolException, IOException {
        Path file = files.resolveEntry(path);
        if (Files.exists(file, NOFOLLOW_LINKS)) {
            throw new ToolException("%s exists already. Edit it, or delete it first.".formatted(path));
        }
        Files.createDirectories(file.getParent());
        return file;
    }
}
