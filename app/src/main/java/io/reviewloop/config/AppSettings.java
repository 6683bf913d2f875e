package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.require;

import java.nio.file.Path;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The GitHub App, if there is one. {@code privateKey} names a file. */
public record AppSettings(
        @DefaultValue("") String clientId, @DefaultValue("") String privateKey) {
    public Optional<Path> keyFile() {
        return Optional.of(privateKey.strip()).filter(path -> !path.isEmpty()).map(Settings::path);
    }

    void check() {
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
