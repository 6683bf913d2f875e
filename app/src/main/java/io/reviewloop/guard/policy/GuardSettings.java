package io.reviewloop.guard.policy;

import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.TextDecoder;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.settings.SettingText;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The {@code reviewloop.guard.*} settings. {@code policy} names a file to use instead of config/guard.yml. */
public record GuardSettings(@Nullable String policy) {
    public GuardPolicy readPolicy() {
        if (policy == null || policy.isBlank()) {
            return GuardPolicyParser.BUILT_IN;
        }
        Path file = SettingText.expandPath(policy.strip());
        try {
            return GuardPolicyParser.parse(file.toString(), TextDecoder.read(file));
        } catch (CharacterCodingException e) {
            throw Problem.invalid("%s is not UTF-8 text. Save it as that.".formatted(file));
        } catch (IOException e) {
            throw Problem.invalid(
                    "reviewloop.guard.policy names %s, which cannot be read (%s). Give the path of a copy of config/guard.yml."
                            .formatted(file, IoErrorText.of(e, file)));
        }
    }
}
