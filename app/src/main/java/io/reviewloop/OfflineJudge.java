package io.reviewloop;

import io.reviewloop.config.SettingSources;
import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.worker.Worker;
import java.nio.file.Path;
import java.util.List;
import org.springframework.core.env.ConfigurableEnvironment;

/** The worker that {@code serve} would pick, without the service. It leaves the data folder alone. */
public final class OfflineJudge {
    private OfflineJudge() {}

    public static Worker open(List<String> arguments, Path folder) {
        ConfigurableEnvironment environment = SettingSources.with(arguments);
        Settings settings = SettingsReader.read(environment);
        return Workers.withoutService(
                settings, settings.guard().read(), BuildWiring.machineWith(folder, settings, environment));
    }
}
