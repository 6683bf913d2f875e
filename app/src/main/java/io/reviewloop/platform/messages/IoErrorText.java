package io.reviewloop.platform.messages;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Says why reading or writing failed. Java gives the commonest causes only as the name of an exception. */
public final class IoErrorText {
    private static final Map<Class<? extends IOException>, String> CAUSES = Map.of(
            NoSuchFileException.class, "no such file or folder",
            AccessDeniedException.class, "permission denied",
            FileAlreadyExistsException.class, "a file of that name exists",
            NotDirectoryException.class, "not a folder",
            DirectoryNotEmptyException.class, "the folder is not empty");

    private IoErrorText() {}

    /** Returns the cause, after the name of the file if the exception has one. */
    public static String of(Exception failure) {
        return failure instanceof FileSystemException e && e.getFile() != null
                ? e.getFile() + ": " + cause(failure)
                : cause(failure);
    }

    /** For a message that already names a file. Another file, such as a folder above it, is still named. */
    public static String of(Exception failure, Path named) {
        return failure instanceof FileSystemException e && named.toString().equals(e.getFile())
                ? cause(failure)
                : of(failure);
    }

    private static String cause(Exception failure) {
        if (failure instanceof CharacterCodingException) {
            return "it is not text in UTF-8";
        }
        String reason = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
        return CAUSES.getOrDefault(
                failure.getClass(), reason == null ? "the system gave no reason" : StringUtils.uncapitalize(reason));
    }
}
