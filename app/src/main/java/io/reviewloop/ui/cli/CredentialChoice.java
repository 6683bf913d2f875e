package io.reviewloop.ui.cli;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.settings.SettingsFile;
import io.reviewloop.worker.WorkerSettings.Kind;
import java.util.List;

/**
 * The credential that a person chose for a worker in {@code init}, and the settings that follow from it.
 *
 * @param variable the environment variable that holds this worker's key
 * @param key empty unless the credential is {@link Credential#INPUT}
 */
record CredentialChoice(Kind kind, Credential credential, String variable, String key) {
    static final String API_KEY = "reviewloop.worker.model.api-key";
    private static final String ENV = "reviewloop.worker.env";

    /** With no key at all, the worker would send the provider's variable to the server. */
    private static final String PLACEHOLDER_KEY = "no-key-needed";

    enum Credential {
        SAVED,
        LOGIN,
        ENVIRONMENT,
        INPUT,
        NONE
    }

    static boolean hasSavedKey(SettingsFile file, Kind kind, String variable) {
        return kind == Kind.MODEL
                ? file.get(API_KEY)
                        .filter(saved -> !saved.equals(PLACEHOLDER_KEY))
                        .isPresent()
                : file.getList(ENV).stream().anyMatch(entry -> entry.matches(variable + "=.+"));
    }

    SettingsFile applyTo(SettingsFile file) {
        if (kind == Kind.MODEL) {
            return switch (credential) {
                case SAVED -> file;
                case INPUT -> file.with(API_KEY, key);
                case NONE -> file.with(API_KEY, PLACEHOLDER_KEY);
                case ENVIRONMENT, LOGIN -> file.without(API_KEY);
            };
        }
        List<String> others = file.getList(ENV).stream()
                .filter(entry -> !entry.startsWith(variable + "="))
                .toList();
        return switch (credential) {
            case SAVED -> file;
            case ENVIRONMENT -> file.with(ENV, others);
            // For a login the value is empty, so that a key that lies in the environment is not billed instead.
            case INPUT, LOGIN, NONE -> file.with(ENV, Lists.concat(others, List.of(variable + "=" + key)));
        };
    }

    @Override
    public String toString() {
        return kind + " with " + credential;
    }
}
