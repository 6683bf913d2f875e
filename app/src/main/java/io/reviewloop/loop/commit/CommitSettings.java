package io.reviewloop.loop.commit;

import static io.reviewloop.platform.settings.SettingChecks.require;

import io.reviewloop.platform.settings.SettingText;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.commit.*} settings. An empty string means not set. */
public record CommitSettings(
        @DefaultValue @Valid Author author,
        @DefaultValue("") String subject,
        boolean signOff,
        @DefaultValue @Valid Signing signing) {
    public record Author(
            @DefaultValue("")
            @Pattern(
                    regexp = "(?s)|(?=.*[\\p{L}\\p{Nd}])[^<>\\p{Cc}]*",
                    message =
                            "is not a name that git takes. Give one line without < or >; the address goes in reviewloop.commit.author.email.")
            String name,

            @DefaultValue("")
            @Pattern(
                    regexp = "|[!-~&&[^<>@,;:]]+@[\\w.-]+",
                    message = "is not an e-mail address. Give just the address, such as bot@example.com.")
            String email) {
        public Author {
            name = name.strip();
            email = email.strip();
        }
    }

    public record Signing(
            @DefaultValue("") String sshKey,

            @DefaultValue("")
            @Pattern(
                    regexp = "(?!-)\\P{Cc}{0,200}",
                    message = "does not name a key. Import the key into gpg, and give its fingerprint.")
            String openpgpKey) {
        public Signing {
            sshKey = sshKey.strip();
            openpgpKey = openpgpKey.strip();
        }

        public boolean isSet() {
            return !sshKey.isEmpty() || !openpgpKey.isEmpty();
        }

        public Path sshKeyFile() {
            return SettingText.expandPath(sshKey);
        }
    }

    public CommitStyle style() {
        return new CommitStyle(subject.isBlank() ? null : subject.strip());
    }

    public void check() {
        style().findTemplateError().ifPresent(fault -> require(false, "commit.subject", fault));
        require(
                signing.sshKey().isEmpty() || signing.openpgpKey().isEmpty(),
                "commit.signing.ssh-key",
                "and reviewloop.commit.signing.openpgp-key are both set, and a commit has one signature. Remove one.");
        // This message does not echo the value, because it may be the key itself.
        require(
                signing.sshKey().isEmpty() || isReadableFile(),
                "commit.signing.ssh-key",
                "is not a file that this user can read. Give the path of the key's file, not the key.");
    }

    private boolean isReadableFile() {
        try {
            return Files.isRegularFile(signing.sshKeyFile()) && Files.isReadable(signing.sshKeyFile());
        } catch (InvalidPathException e) {
            return false;
        }
    }
}
