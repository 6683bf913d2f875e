package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.config.WorkerSettings;
import io.reviewloop.doctor.ConfinementCheck;
import io.reviewloop.facade.ApiToken;
import io.reviewloop.github.AgentTasks;
import io.reviewloop.github.Credential;
import io.reviewloop.host.DataFolder;
import io.reviewloop.host.Platform;
import io.reviewloop.model.Links;
import io.reviewloop.model.VerificationPlan;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Builds;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Tells the operator where the service is, and what it cannot do as it is set up. */
@Component
record Welcome(
        Settings settings,
        Links links,
        ApiToken token,
        DataFolder folder,
        Credential credential,
        Worker worker,
        Builds builds) {
    private static final Logger log = LoggerFactory.getLogger(Welcome.class);

    @EventListener(ApplicationReadyEvent.class)
    void greet() {
        log.info(
                "ReviewLoop is ready at {}. Its data folder is {}, and the API token is in {}.",
                links.base().get(),
                folder.path(),
                token.whereToFind());
        if (settings.github().app().keyFile().isEmpty() && !credential.isPresent()) {
            log.warn(credential.missing());
        } else if (settings.worker().kind() == WorkerSettings.Kind.CODING_AGENT && !credential.isPresent()) {
            log.warn("{} {}", AgentTasks.NEEDS_A_USER, credential.missing());
        }
        Platform.caveat(System.getProperty("os.name")).ifPresent(log::warn);
        worker.warnings().forEach(log::warn);
        Builds.Placement placement = builds.generalPlacement();
        boolean fallsShort = !placement.isConfined() && placement.confinement() != VerificationPlan.Confinement.CI;
        log.atLevel(fallsShort ? Level.WARN : Level.INFO).log(new ConfinementCheck(builds, placement).account());
    }
}
