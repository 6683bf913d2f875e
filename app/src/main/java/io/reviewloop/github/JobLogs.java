package io.reviewloop.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequestRef;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** Reads the log of a GitHub Actions job, whose check run says little more than "exit code 1". */
final class JobLogs {
    private static final Logger log = LoggerFactory.getLogger(JobLogs.class);
    private static final Pattern JOB = Pattern.compile("/([\\w.-]+)/([\\w.-]+)/actions/runs/\\d+/job/(\\d+)$");
    private static final Pattern DECORATION = Pattern.compile("^\uFEFF?\\d{4}-\\S+Z |\\e\\[[0-9;]*[A-Za-z]");
    private static final int LINES = 80;

    /** The pull request's code writes the log, and could make it, or one line of it, as long as it likes. */
    static final int MOST_BYTES = 16 << 20;

    private final Rest rest;
    /** The storage's address is signed, and it must not be sent our token. */
    private final RestClient storage;

    JobLogs(Access access) {
        this.rest = new Rest(access, "Give the credential read access to Actions.");
        this.storage = access.anonymous().build();
    }

    /** The lines that lead up to the job's last error. Empty for any other check, or if the log cannot be had. */
    String behind(String detailsUrl, PullRequestRef ref) {
        Matcher job = JOB.matcher(detailsUrl);
        // Whoever reports a check chooses its link, and must not have us read another repository's logs.
        if (!job.find() || !ref.repository().equalsIgnoreCase(job.group(1) + "/" + job.group(2))) {
            return "";
        }
        try {
            return rest.locationOf(
                            "/repos/{owner}/{name}/actions/jobs/{job}/logs", ref.owner(), ref.name(), job.group(3))
                    .map(this::download)
                    .orElse("");
        } catch (GitHubException e) {
            if (e.kind() != GitHubException.Kind.UNAVAILABLE) {
                throw e;
            }
            return without(ref, job.group(3), String.valueOf(e.getMessage()));
        } catch (RestClientException | UncheckedIOException | IllegalArgumentException e) {
            // Its message would have the signed address.
            return without(ref, job.group(3), e.getClass().getSimpleName());
        }
    }

    private String download(URI address) {
        return storage.get()
                .uri(address)
                .exchangeForRequiredValue((request, response) ->
                        response.getStatusCode().is2xxSuccessful() ? upToLastError(response.getBody()) : "");
    }

    private static String without(PullRequestRef ref, String job, String why) {
        log.warn("{}: the log of job {} cannot be read: {}", ref, job, why);
        return "";
    }

    /** What follows the error is the runner cleaning up. */
    static String upToLastError(InputStream download) throws IOException {
        byte[] text = download.readNBytes(MOST_BYTES);
        String ending = download.read() < 0
                ? ""
                : "\n(Only the first %d MiB of the job's log were read.)".formatted(MOST_BYTES >> 20);
        // Closing the response instead would read the rest of it.
        download.close();
        Deque<String> recent = new ArrayDeque<>();
        List<String> found = new ArrayList<>();
        new BufferedReader(new InputStreamReader(new ByteArrayInputStream(text), UTF_8))
                .lines()
                .forEach(line -> {
                    recent.add(DECORATION.matcher(Prose.clip(line, 400)).replaceAll(""));
                    if (recent.size() > LINES) {
                        recent.remove();
                    }
                    if (line.contains("##[error]")) {
                        found.clear();
                        found.addAll(recent);
                    }
                });
        return String.join("\n", found.isEmpty() ? recent : found) + ending;
    }
}
