package io.reviewloop.workspace;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A key that git signs with. Nobody is there to type a passphrase, so it has none, or an agent holds it. */
public record SigningKey(Format format, String name, Map<String, String> environment) {
    public enum Format {
        SSH(
                "It takes git 2.34 or later, ssh-keygen, and a private key that only this user can read. If the key has a passphrase, load it into ssh-agent and name its .pub file."),
        OPENPGP(
                "It takes gpg, and a key that `gpg --list-secret-keys` shows to this user. If the key has a passphrase, gpg-agent must hold it.");

        private final String needs;

        Format(String needs) {
            this.needs = needs;
        }
    }

    /** The variables by which the signing programs find their keys and agents. */
    public static final List<String> VARIABLES = List.of("SSH_AUTH_SOCK", "GNUPGHOME");

    Git signing(Git git) {
        return git.with(environment)
                // Otherwise ssh-keygen would ask on the service's terminal, and wait.
                .with(Map.of("SSH_ASKPASS", "false", "SSH_ASKPASS_REQUIRE", "force"))
                .configured(Map.of("gpg.format", format.name().toLowerCase(Locale.ROOT), "user.signingKey", name));
    }

    String failure(String complaint) {
        return "git cannot sign with reviewloop.commit.signing.%s-key: %s %s"
                .formatted(format.name().toLowerCase(Locale.ROOT), complaint, format.needs);
    }
}
