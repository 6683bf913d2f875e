package io.reviewloop.startup;

import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFactory;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.springframework.core.env.ConfigurableEnvironment;

/** Creates the worker that {@code serve} would pick, without starting the service or touching the data folder. */
public final class OfflineJudge {
    private OfflineJudge() {}

    public static Worker open(List<String> arguments, Path folder) {
        ConfigurableEnvironment environment = SettingSources.loadEnvironment(arguments);
        Settings settings = SettingsReader.read(environment);
        return WorkerFactory.standalone(
                        settings.worker(),
                        settings.verify(),
                        settings.guard().readPolicy(),
                        CoreConfiguration.createMachine(folder, settings, environment),
                        Clock.systemUTC())
                .create();
    }
}
