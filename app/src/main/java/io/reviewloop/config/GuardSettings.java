package io.reviewloop.config;

import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.Problem;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** {@code policy} names a file to use in place of config/guard.yml. */
public record GuardSettings(@Nullable String policy) {
    public GuardPolicy read() {
        if (policy == null || policy.isBlank()) {
            return GuardFile.BUILT_IN;
        }
        Path file = Settings.path(policy.strip());
        try {
            return GuardFile.parse(file.toString(), Files.readString(file));
        } catch (CharacterCodingException e) {
            throw Problem.invalid("%s is not UTF-8 text. Save it as that.".formatted(file));
        } catch (IOException e) {
            throw Problem.invalid(
                    "reviewloop.guard.policy names %s, which cannot be read (%s). Give the path of a copy of config/guard.yml."
                            .formatted(file, e.getClass().getSimpleName()));
        }
    }
}
