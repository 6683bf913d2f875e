package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.config.VerifySettings;
import io.reviewloop.github.Credential;
import io.reviewloop.host.DataFolder;
import io.reviewloop.loop.ApiToken;
import io.reviewloop.loop.Links;
import io.reviewloop.worker.Worker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Tells the operator where the service is, and what it cannot do as it is set up. */
@Component
record Welcome(
        Settings settings, Links links, ApiToken token, DataFolder folder, Credential credential, Worker worker) {
    private static final Logger log = LoggerFactory.getLogger(Welcome.class);

    @EventListener(ApplicationReadyEvent.class)
    void greet() {
        log.info(
                "ReviewLoop is ready at {}. Its data folder is {}, and the API token is in {}.",
                links.base().get(),
                folder.path(),
                token.whereToFind());
        if (!credential.isPresent()) {
            log.warn(Credential.MISSING);
        }
        worker.warnings().forEach(log::warn);
        if (settings.verify().mode() == VerifySettings.Mode.CONFINED) {
            log.warn(
                    "This release cannot confine builds. A repository's verify commands run as this user, with a clean environment, and forks are refused.");
        }
    }
}
