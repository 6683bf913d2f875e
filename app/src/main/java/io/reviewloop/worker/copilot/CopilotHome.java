package io.reviewloop.worker.copilot;

import io.reviewloop.worker.TemporaryFolderCleaner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The temporary Copilot home of one run. It gets only the user's login, and none of their trusted folders, hooks,
 * plugins, MCP servers or settings. The CLI writes its transcript there, and the folder is deleted when the run ends.
 */
record CopilotHome(Path path) implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(CopilotHome.class);
    private static final String CONFIG = "config.json";
    /**
     * The config keys for the signed-in user, and for their token if there is no keyring. The CLI still reads the older
     * snake_case keys.
     */
    private static final List<String> LOGIN_KEYS = List.of(
            "lastLoggedInUser",
            "loggedInUsers",
            "authTokens",
            "copilotTokens",
            "last_logged_in_user",
            "logged_in_users",
            "copilot_tokens");

    static CopilotHome createIn(Path folder) throws IOException {
        // A temporary directory is accessible only to the current user.
        return new CopilotHome(Files.createTempDirectory(Files.createDirectories(folder), "home-"));
    }

    void copyLoginFrom(Path usersHome) throws IOException {
        Path config = usersHome.resolve(CONFIG);
        if (!Files.isRegularFile(config)) {
            return;
        }
        try {
            if (JsonMapper.shared()
                            .reader()
                            .with(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                            .with(JsonReadFeature.ALLOW_TRAILING_COMMA)
                            .readTree(Files.readAllBytes(config))
                    instanceof ObjectNode all) {
                Files.write(path.resolve(CONFIG), JsonMapper.shared().writeValueAsBytes(all.retain(LOGIN_KEYS)));
            }
        } catch (JacksonException e) {
            // Do not log the exception, because its message could quote a token.
            log.warn("{} is not JSON, so the login in it is not used. Run `copilot login`.", config);
        }
    }

    List<Path> transcripts() throws IOException {
        try (Stream<Path> files = Files.find(path, 3, (file, attributes) -> file.endsWith("events.jsonl"))) {
            return files.toList();
        }
    }

    @Override
    public void close() {
        TemporaryFolderCleaner.deleteQuietly(path);
    }
}
