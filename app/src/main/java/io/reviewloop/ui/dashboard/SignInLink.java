package io.reviewloop.ui.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.LoopLinks;
import java.security.MessageDigest;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** The link that is logged at startup. It works once, because more people can read the log than the data folder. */
@Component
public class SignInLink {
    private static final Logger log = LoggerFactory.getLogger(SignInLink.class);

    private final String code = UUID.randomUUID().toString();
    private final AtomicBoolean used = new AtomicBoolean();
    private final LoopLinks links;

    SignInLink(LoopLinks links) {
        this.links = links;
    }

    public String url() {
        return links.base().get() + "/sign-in?code=" + code;
    }

    @EventListener(ApplicationReadyEvent.class)
    void print() {
        log.info("Open the dashboard with this link, which works once: {}", url());
    }

    boolean redeem(String candidate) {
        return MessageDigest.isEqual(candidate.getBytes(UTF_8), code.getBytes(UTF_8)) && !used.getAndSet(true);
    }
}
