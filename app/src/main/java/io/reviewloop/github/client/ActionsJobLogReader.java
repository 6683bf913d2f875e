package io.reviewloop.github.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.platform.messages.TextFormat;
import java.io.IOException;
import java.io.InputStream;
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

/** Reads the log of a GitHub Actions job, because the job's check run says little more than "exit code 1". */
record ActionsJobLogReader(GitHubRestClient rest, RestClient storage) {
    private static final Logger log = LoggerFactory.getLogger(ActionsJobLogReader.class);
    private static final Pattern JOB_URL = Pattern.compile("/([\\w.-]+)/([\\w.-]+)/actions/runs/\\d+/job/(\\d+)$");
    private static final Pattern DECORATION = Pattern.compile("^\uFEFF?\\d{4}-\\S+Z |\\e\\[[0-9;]*[A-Za-z]");
    private static final int MAX_LINES = 80;

    /** The pull request's code writes the log, and could make the log or a single line arbitrarily long. */
    static final int MAX_BYTES = 16 << 20;

    /** The storage client sends no token, because the download URL is signed and its host must not receive one. */
    ActionsJobLogReader(GitHubApiAccess access) {
        this(
                new GitHubRestClient(access, "Give the credential read access to Actions."),
                access.anonymousClient().build());
    }

    /** Returns the lines up to the job's last error, or an empty string if the check has no readable Actions log. */
    String readLog(String detailsUrl, PullRequestRef ref) {
        Matcher job = JOB_URL.matcher(detailsUrl);
        // Whoever reports a check chooses its link, which must not make us read another repository's logs.
        if (!job.find() || !ref.repository().equalsIgnoreCase(job.group(1) + "/" + job.group(2))) {
            return "";
        }
        try {
            return rest.getRedirectLocation(
                            "/repos/{owner}/{name}/actions/jobs/{job}/logs", ref.owner(), ref.name(), job.group(3))
                    .map(this::download)
                    .orElse("");
        } catch (GitHubException e) {
            if (e.kind() != GitHubException.Kind.UNAVAILABLE) {
                throw e;
            }
            return warnUnreadable(ref, job.group(3), String.valueOf(e.getMessage()));
        } catch (RestClientException | UncheckedIOException | IllegalArgumentException e) {
            // Log only the exception's class, because its message would contain the signed URL.
            return warnUnreadable(ref, job.group(3), e.getClass().getSimpleName());
        }
    }

    private String download(URI address) {
        return storage.get()
                .uri(address)
                .exchangeForRequiredValue((request, response) ->
                        response.getStatusCode().is2xxSuccessful() ? upToLastError(response.getBody()) : "");
    }

    private static String warnUnreadable(PullRequestRef ref, String job, String why) {
        log.warn("{}: the log of job {} cannot be read: {}", ref, job, why);
        return "";
    }

    /** Drops the lines after the last error, which only show the runner cleaning up. */
    static String upToLastError(InputStream download) throws IOException {
        byte[] text = download.readNBytes(MAX_BYTES);
        String ending = download.read() < 0
                ? ""
                : "\n(Only the first %d MiB of the job's log were read.)".formatted(MAX_BYTES >> 20);
        // Close the stream here, because closing the response would read the rest of the log.
        download.close();
        Deque<String> recent = new ArrayDeque<>();
        List<String> found = new ArrayList<>();
        new String(text, UTF_8).lines().forEach(line -> {
            recent.add(DECORATION.matcher(TextFormat.truncate(line, 400)).replaceAll(""));
            if (recent.size() > MAX_LINES) {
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
