package io.reviewloop;

import io.reviewloop.audit.Notary;
import io.reviewloop.config.Settings;
import io.reviewloop.host.DataFolder;
import io.reviewloop.ledger.Journal;
import io.reviewloop.loop.Sealer;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.Problem;
import io.reviewloop.secrets.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HexFormat;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** The guard's policy, and this node's key to the record. */
@Configuration(proxyBeanMethods = false)
class GuardWiring {
    private static final Duration SEAL_INTERVAL = Duration.ofMinutes(1);

    @Bean
    GuardPolicy guardPolicy(Settings settings) {
        return settings.guard().read();
    }

    @Bean
    Notary notary(DataFolder folder, ServiceSecrets secrets) throws IOException {
        String seed = folder.secret("record-key");
        if (!seed.matches("\\p{XDigit}{64}")) {
            throw Problem.invalid("%s is damaged. Restore it, or delete it to have a new key made."
                    .formatted(folder.path().resolve("record-key")));
        }
        // Gathered here, as that can run gh and the notary works inside transactions. A later token is masked by its
        // shape.
        var masking = new Masking(secrets.values());
        var notary = new Notary(HexFormat.of().parseHex(seed), () -> masking);
        Files.writeString(folder.path().resolve("record-key.pub"), notary.publicKey());
        return notary;
    }

    @Bean
    ApplicationRunner keyPublisher(Journal journal) {
        return arguments -> journal.publishKey();
    }

    @Bean
    Sealer sealer(Journal journal, DataFolder folder) {
        return new Sealer(journal, folder.path().resolve("record-seal"));
    }

    @Bean
    SchedulingConfigurer sealing(Sealer sealer) {
        return tasks -> tasks.addFixedDelayTask(sealer::seal, SEAL_INTERVAL);
    }
}
