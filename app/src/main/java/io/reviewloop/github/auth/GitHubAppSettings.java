package io.reviewloop.github.auth;

import static io.reviewloop.platform.settings.SettingChecks.require;

import io.reviewloop.platform.settings.SettingText;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings of the optional GitHub App. {@code privateKey} is the path of a file. */
public record GitHubAppSettings(
        @DefaultValue("") String clientId, @DefaultValue("") String privateKey) {
    public Optional<Path> keyFile() {
        return Optional.of(privateKey.strip()).filter(path -> !path.isEmpty()).map(SettingText::expandPath);
    }

    public void check() {
        require(
                !privateKey.contains("-----BEGIN"),
                "github.app.private-key",
                "holds a key. Put the key into a file, and give that file's path.");
        require(
                privateKey.isBlank() || clientId.strip().matches("[\\w.]+"),
                "github.app.client-id",
                "is missing or malformed. Copy the Client ID from the App's settings on GitHub.");
        require(
                clientId.isBlank() || !privateKey.isBlank(),
                "github.app.private-key",
                "is missing. Generate a private key in the App's settings on GitHub, and give its file's path.");
    }
}
