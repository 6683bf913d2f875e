package io.reviewloop.workspace.git;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A key that signs commits. Nobody can type a passphrase, so the key must have none or be held by an agent. */
public record SigningKey(Format format, String name, Map<String, String> environment) {
    public enum Format {
        SSH(
                "It takes git 2.34 or later, ssh-keygen, and a private key that only this user can read. If the key has a passphrase, load it into ssh-agent and name its .pub file."),
        OPENPGP(
                "It takes gpg, and a key that `gpg --list-secret-keys` shows to this user. If the key has a passphrase, gpg-agent must hold it.");

        private final String requirements;

        Format(String requirements) {
            this.requirements = requirements;
        }
    }

    /** The variables by which the signing programs find their keys and agents. */
    public static final List<String> VARIABLES = List.of("SSH_AUTH_SOCK", "GNUPGHOME");

    Git configure(Git git) {
        return git.withEnvironment(environment)
                // Otherwise ssh-keygen would prompt for a passphrase on the service's terminal, and hang.
                .withEnvironment(Map.of("SSH_ASKPASS", "false", "SSH_ASKPASS_REQUIRE", "force"))
                .withConfig(Map.of("gpg.format", format.name().toLowerCase(Locale.ROOT), "user.signingKey", name));
    }

    String failureMessage(String gitError) {
        return "git cannot sign with reviewloop.commit.signing.%s-key: %s %s"
                .formatted(format.name().toLowerCase(Locale.ROOT), gitError, format.requirements);
    }
}
