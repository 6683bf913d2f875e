package io.reviewloop.startup;

import io.reviewloop.access.OperatorToken;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.LoopLinks;
import io.reviewloop.platform.PlatformSupport;
import io.reviewloop.ui.doctor.ConfinementCheck;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.worker.cli.InstalledCli;
import io.reviewloop.workspace.build.VerificationPlan;
import io.reviewloop.workspace.confinement.BuildLauncher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Logs the service's address at startup, and warns about what it cannot do with the current settings. */
@Component
record StartupLogger(
        Settings settings,
        LoopLinks links,
        OperatorToken token,
        DataFolder folder,
        UserCredential credential,
        Worker worker,
        BuildLauncher builds) {
    private static final Logger log = LoggerFactory.getLogger(StartupLogger.class);

    @EventListener(ApplicationReadyEvent.class)
    void logStartup() {
        log.info(
                "ReviewLoop is ready at {}. Its data folder is {}, and the API token is in {}.",
                links.base().get(),
                folder.path(),
                token.whereToFind());
        if (settings.github().app().keyFile().isEmpty() && !credential.isPresent()) {
            log.warn(credential.missingMessage());
        } else if (settings.worker().kind() == WorkerSettings.Kind.CODING_AGENT && !credential.isPresent()) {
            log.warn("{} {}", AgentTaskClient.USER_TOKEN_REQUIRED, credential.missingMessage());
        }
        PlatformSupport.warningFor(System.getProperty("os.name")).ifPresent(log::warn);
        worker.warnings().forEach(log::warn);
        InstalledCli.findUnused(settings.worker()).forEach(cli -> log.info(cli.describeHowToEnable()));
        BuildLauncher.Placement placement = builds.defaultPlacement();
        boolean needsWarning = !placement.isConfined() && placement.confinement() != VerificationPlan.Confinement.CI;
        log.atLevel(needsWarning ? Level.WARN : Level.INFO).log(new ConfinementCheck(builds, placement).describe());
    }
}
