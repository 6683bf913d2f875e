package io.reviewloop.ui.doctor;

import io.reviewloop.platform.DoctorResult;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Warns about the user's own Copilot CLI settings that let an agent act unasked. The worker does not use them. */
public record CopilotPermissionsCheck(Map<String, String> environment, Path copilotHome, Path userHome) {
    private static final String NAME = "copilot settings";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    public List<DoctorResult> run() {
        List<DoctorResult> warnings = new ArrayList<>();
        BiConsumer<String, String> warn =
                (message, remedy) -> warnings.add(DoctorResult.warning(NAME, message, remedy));
        checkVariable("COPILOT_ALLOW_ALL", "every tool runs without asking", warn);
        checkVariable("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS", "any repository's hooks run", warn);
        Stream.of("settings.json", "config.json")
                .map(copilotHome::resolve)
                .filter(Files::isRegularFile)
                .forEach(file -> checkFile(file, warn));
        String safe = "No variable, and no setting in %s, allows everything or turns hooks off.".formatted(copilotHome);
        return warnings.isEmpty() ? List.of(DoctorResult.ok(NAME, safe)) : warnings;
    }

    private void checkVariable(String name, String effect, BiConsumer<String, String> warn) {
        if (environment.getOrDefault(name, "").strip().matches("(?i)true|1|y|yes|on")) {
            warn.accept("%s is set, so in your own sessions %s.".formatted(name, effect), "Unset it.");
        }
    }

    private void checkFile(Path file, BiConsumer<String, String> warn) {
        JsonNode settings;
        try {
            settings = JSON.readTree(file);
        } catch (JacksonException e) {
            // Omit the exception's message, which could quote a token.
            warn.accept("%s cannot be read as JSON.".formatted(file), "Correct it, or delete it and sign in again.");
            return;
        }
        if (settings.path("defaultPermissionMode").stringValue("").equals("allow-all")) {
            warn.accept(
                    "defaultPermissionMode is allow-all in %s, so every tool runs without asking.".formatted(file),
                    "Set it to manual.");
        }
        if (settings.path("disableAllHooks").booleanValue(false)) {
            warn.accept(
                    "disableAllHooks is set in %s, so no guard sees your own sessions.".formatted(file), "Remove it.");
        }
        settings.path("trustedFolders")
                .valueStream()
                .map(folder -> folder.stringValue(""))
                .filter(folder -> !folder.isEmpty()
                        && (userHome + File.separator)
                                .startsWith(folder.replaceFirst("[/\\\\]*$", Matcher.quoteReplacement(File.separator))))
                .forEach(folder -> warn.accept(
                        "%s trusts %s, so the hooks of every repository below it run.".formatted(file, folder),
                        "List only your own projects in trustedFolders."));
    }
}
