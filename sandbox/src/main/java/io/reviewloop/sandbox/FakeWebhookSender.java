package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Sends a signed webhook for each event in the sandbox, once it has been given an address. Like GitHub, it never
 * retries.
 */
public final class FakeWebhookSender {
    public static final String SECRET = "sandbox-webhook-secret";

    private static final int SENDERS = 4;

    /**
     * One webhook that was sent.
     *
     * @param event the event with its action, such as {@code pull_request.opened}
     * @param sentAt measured by {@link System#nanoTime}
     * @param outcome the outcome that the service reported, or else what went wrong
     */
    public record Delivery(String event, String pullRequestId, long sentAt, String outcome) {}

    private final ScheduledExecutorService senders = Executors.newScheduledThreadPool(SENDERS);
    private final Random random = new Random(1);
    private final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();
    private final AtomicInteger inFlight = new AtomicInteger();

    private volatile @Nullable ServiceRestClient service;
    private volatile double dropRate;
    private volatile double duplicateRate;
    private volatile Duration maxDelay = Duration.ZERO;

    FakeWebhookSender() {}

    /** The base address of a service whose {@code reviewloop.github.webhook-secret} is {@link #SECRET}. */
    public void sendTo(String serviceUrl) {
        service = new ServiceRestClient(serviceUrl, "");
    }

    /** Loses this share of the deliveries, from 0 to 1. */
    public void drop(double share) {
        dropRate = share;
    }

    /** Sends this share twice, under one delivery id. */
    public void duplicate(double share) {
        duplicateRate = share;
    }

    /** Delays each delivery by a random time up to this limit, so that deliveries arrive out of order. */
    public void reorder(Duration within) {
        maxDelay = within;
    }

    /** Stops sending, and clears the injected faults and the recorded deliveries. */
    public void reset() {
        service = null;
        dropRate = 0;
        duplicateRate = 0;
        maxDelay = Duration.ZERO;
        deliveries.clear();
    }

    /** The finished deliveries, in the order of their responses. */
    public List<Delivery> deliveries() {
        return List.copyOf(deliveries);
    }

    public boolean isIdle() {
        return inFlight.get() == 0;
    }

    public static String sign(byte[] body) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), mac.getAlgorithm()));
            return "sha256=" + HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    void pullRequest(FakePullRequest pullRequest, String action) {
        send("pull_request", action, pullRequest, Map.of("after", pullRequest.head()));
    }

    void labelled(FakePullRequest pullRequest, List<String> before) {
        pullRequest.labels().stream()
                .filter(label -> !before.contains(label))
                .forEach(label -> pullRequest(pullRequest, "labeled"));
        before.stream()
                .filter(label -> !pullRequest.labels().contains(label))
                .forEach(label -> pullRequest(pullRequest, "unlabeled"));
    }

    void review(FakeReview review, String action) {
        send(
                "pull_request_review",
                action,
                review.pullRequest(),
                Map.of(
                        "review",
                        Map.of(
                                "state",
                                review.state().toLowerCase(Locale.ROOT),
                                "body",
                                review.content().body())));
    }

    void reviewComment(FakePullRequest pullRequest, String body) {
        send("pull_request_review_comment", "created", pullRequest, Map.of("comment", Map.of("body", body)));
    }

    void thread(FakeThread thread) {
        send(
                "pull_request_review_thread",
                thread.isResolved() ? "resolved" : "unresolved",
                thread.review().pullRequest(),
                Map.of("thread", Map.of("node_id", thread.id())));
    }

    void comment(FakeIssueComment comment, String action) {
        send("issue_comment", action, comment.pullRequest(), Map.of("comment", Map.of("body", comment.body())));
    }

    void status(FakePullRequest pullRequest, FakeRepository.PostedStatus status) {
        send(
                "status",
                "",
                pullRequest,
                Map.of("sha", status.commit(), "context", status.context(), "state", status.state()));
    }

    void check(FakePullRequest pullRequest, boolean completed) {
        send(
                "check_run",
                completed ? "completed" : "created",
                pullRequest,
                Map.of("check_run", Map.of("head_sha", pullRequest.head())));
    }

    private void send(String event, String action, FakePullRequest pullRequest, Map<String, Object> details) {
        ServiceRestClient to = service;
        if (to == null || random.nextDouble() < dropRate) {
            return;
        }
        byte[] body = HttpExchanges.JSON.writeValueAsBytes(payload(event, action, pullRequest, details));
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(to.url() + "/webhooks/github"))
                .timeout(Duration.ofSeconds(10))
                .header("Content-Type", "application/json")
                .header("X-GitHub-Event", event)
                .header("X-GitHub-Delivery", UUID.randomUUID().toString())
                .header("X-Hub-Signature-256", sign(body))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        for (int copies = random.nextDouble() < duplicateRate ? 2 : 1; copies > 0; copies--) {
            inFlight.incrementAndGet();
            var unused = senders.schedule(
                    () -> deliver(to, request, event + "." + action, pullRequest.id()),
                    random.nextLong(maxDelay.toMillis() + 1),
                    TimeUnit.MILLISECONDS);
        }
    }

    private static Map<String, Object> payload(
            String event, String action, FakePullRequest pullRequest, Map<String, Object> details) {
        Map<String, Object> payload = new HashMap<>(details);
        payload.put("action", action);
        payload.put("repository", Map.of("full_name", pullRequest.repository().name()));
        int number = pullRequest.header().number();
        if (event.equals("issue_comment")) {
            payload.put("issue", Map.of("node_id", pullRequest.id(), "number", number, "pull_request", Map.of()));
        } else if (event.startsWith("pull_request")) {
            payload.put("pull_request", Map.of("node_id", pullRequest.id(), "number", number));
        }
        return payload;
    }

    private void deliver(ServiceRestClient to, HttpRequest.Builder request, String event, String pullRequestId) {
        long sentAt = System.nanoTime();
        String outcome;
        try {
            ServiceRestClient.Response response = to.send(request);
            outcome =
                    response.status() == 202 ? response.json().path("outcome").asString() : "HTTP " + response.status();
        } catch (RuntimeException e) {
            outcome = e.toString();
        }
        deliveries.add(new Delivery(event, pullRequestId, sentAt, outcome));
        inFlight.decrementAndGet();
    }

    void close() {
        service = null;
        senders.shutdownNow();
    }
}
