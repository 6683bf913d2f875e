package io.reviewloop.guard;

import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.guard.audit.AuditSigner;
import io.reviewloop.guard.policy.GuardSettings;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.secrets.KnownSecrets;
import io.reviewloop.platform.secrets.SecretMasker;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Creates the guard policy, and the signer of the audit record with this node's key. */
@Configuration(proxyBeanMethods = false)
class GuardConfiguration {

    @Bean
    GuardPolicy guardPolicy(GuardSettings settings) {
        return settings.readPolicy();
    }

    @Bean
    AuditSigner auditSigner(DataFolder folder, KnownSecrets secrets) throws IOException {
        String seed = folder.readOrCreateSecret("record-key");
        if (!seed.matches("\\p{XDigit}{64}")) {
            throw Problem.invalid("%s is damaged. Restore it, or delete it to have a new key made."
                    .formatted(folder.path().resolve("record-key")));
        }
        // Collect the secrets now, because that may run gh, and signing happens inside transactions. A token that is
        // issued later is masked by its pattern.
        var auditSigner = new AuditSigner(HexFormat.of().parseHex(seed), new SecretMasker(secrets.values()));
        Files.writeString(folder.path().resolve("record-key.pub"), auditSigner.publicKey());
        return auditSigner;
    }

    @Bean
    ApplicationRunner keyPublisher(AuditRecordStore auditRecords) {
        return arguments -> auditRecords.publishKey();
    }
}
