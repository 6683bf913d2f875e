package io.reviewloop;

import io.reviewloop.config.SettingSources;
import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.worker.Worker;
import java.nio.file.Path;
import java.util.List;

/** The worker that {@code serve} would pick, without the service. It leaves the data folder alone. */
public final class OfflineJudge {
    private OfflineJudge() {}

    public static Worker open(List<String> arguments, Path folder) {
        Settings settings = SettingsReader.read(SettingSources.with(arguments));
        return Workers.withoutService(settings.worker(), settings.guard().read(), folder);
    }
}
