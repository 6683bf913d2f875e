package io.reviewloop.webhook;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.reviewloop.config.Settings;
import io.reviewloop.model.Hint;
import io.reviewloop.model.Problem;
import io.reviewloop.watch.HintService;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.TransactionException;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Takes GitHub's deliveries. Its answers show on the webhook's page there, so each says what became of the delivery. */
@RestController
class WebhookController {
    static final String PATH = "/webhooks/github";

    private static final Logger log = LoggerFactory.getLogger(WebhookController.class);

    /** GitHub sends up to 25 MB, but only for events that we have no use for, and a body is held before it is trusted. */
    private static final int LARGEST = 2 * 1024 * 1024;

    private static final int DELIVERIES_REMEMBERED = 10_000;

    record Receipt(String outcome) {}

    private final @Nullable Signature signature;
    private final HintService hints;
    private final MeterRegistry meters;

    /** For this node alone. A redelivery that reaches another costs one snapshot, which is not worth a write for each delivery. */
    private final ConcurrentLruCache<String, AtomicBoolean> seen =
            new ConcurrentLruCache<>(DELIVERIES_REMEMBERED, id -> new AtomicBoolean());

    WebhookController(Settings settings, HintService hints, MeterRegistry meters) {
        String secret =
                requireNonNullElse(settings.github().webhookSecret(), "").strip();
        this.signature = secret.isEmpty() ? null : new Signature(secret);
        this.hints = hints;
        this.meters = meters;
    }

    /** Reads the stream itself, as Spring would put a form together again from its fields, and so change the signed bytes. */
    @PostMapping(PATH)
    ResponseEntity<?> receive(HttpServletRequest request) throws IOException {
        try {
            String outcome = take(request);
            count(outcome);
            return ResponseEntity.accepted()
                    .contentType(MediaType.APPLICATION_JSON)
                    .body(new Receipt(outcome));
        } catch (Problem refused) {
            count(
                    switch (refused.kind()) {
                        case NOT_FOUND -> "off";
                        case UNAUTHENTICATED -> "bad_signature";
                        case TOO_LARGE -> "too_large";
                        default -> "unreadable";
                    });
            throw refused;
        } catch (DataAccessException | TransactionException e) {
            count("failed");
            log.warn("A webhook was dropped. {}", e.getMessage());
            return ResponseEntity.of(ProblemDetail.forStatusAndDetail(
                            HttpStatus.SERVICE_UNAVAILABLE,
                            "The database did not answer. Nothing is lost: polling finds the change once it is back."))
                    .build();
        }
    }

    private String take(HttpServletRequest request) throws IOException {
        JsonNode payload = Payloads.parse(signedBody(request));
        String event = request.getHeader("X-GitHub-Event");
        if (event == null) {
            throw Problem.invalid("The header X-GitHub-Event is missing. Have any proxy pass GitHub's headers on.");
        }
        return Payloads.hint(event, payload)
                .map(hint -> takeOnce(hint, request.getHeader("X-GitHub-Delivery")))
                .orElse("ignored");
    }

    private byte[] signedBody(HttpServletRequest request) throws IOException {
        if (signature == null) {
            throw new Problem(
                    Problem.Kind.NOT_FOUND,
                    "Webhooks are off. Set reviewloop.github.webhook-secret to the webhook's secret, and restart.");
        }
        String header = request.getHeader(Signature.HEADER);
        if (header == null) {
            throw new Problem(
                    Problem.Kind.UNAUTHENTICATED,
                    "The header %s is missing. Give the webhook a secret on GitHub.".formatted(Signature.HEADER));
        }
        byte[] body = request.getInputStream().readNBytes(LARGEST + 1);
        if (body.length > LARGEST) {
            throw new Problem(
                    Problem.Kind.TOO_LARGE,
                    "The delivery is larger than 2 MiB. Subscribe only to the events in docs/watching.md.");
        }
        if (!signature.matches(header, body)) {
            throw new Problem(
                    Problem.Kind.UNAUTHENTICATED,
                    "The signature does not match. Check that the webhook's secret is reviewloop.github.webhook-secret, and that no proxy changes the body.");
        }
        return body;
    }

    private String takeOnce(Hint hint, @Nullable String delivery) {
        AtomicBoolean taken = delivery == null ? new AtomicBoolean() : seen.get(delivery);
        if (taken.getAndSet(true)) {
            return "duplicate";
        }
        try {
            return hints.take(hint).name().toLowerCase(Locale.ROOT);
        } catch (RuntimeException e) {
            // So that delivering it again helps.
            taken.set(false);
            throw e;
        }
    }

    private void count(String outcome) {
        meters.counter("reviewloop.webhooks", "outcome", outcome).increment();
    }
}
