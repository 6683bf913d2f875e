package io.reviewloop.cli;

import io.reviewloop.host.DataFolder;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Where a service is, and the token for it. {@code local} says that the data folder names this address. */
record Endpoint(String url, String token, boolean local) {
    private static final String URL = "REVIEWLOOP_URL";
    private static final String TOKEN = "REVIEWLOOP_API_TOKEN";

    static Endpoint find(Shell shell, Path dataFolder) {
        Optional<String> given = shell.variable(URL).map(url -> checked(url, URL));
        Optional<String> givenToken = shell.variable(TOKEN).map(token -> sendable(token, TOKEN));
        if (given.isPresent() && givenToken.isPresent()) {
            return new Endpoint(given.get(), givenToken.get(), false);
        }
        Path addressFile = dataFolder.resolve(DataFolder.ADDRESS);
        Optional<String> local =
                read(addressFile).filter(url -> isRunning(dataFolder)).map(url -> checked(url, addressFile.toString()));
        // The same text, and nothing looser: even localhost may lead to another program, over IPv6.
        if (given.isPresent() && !given.equals(local)) {
            throw Failure.outage(
                    "%s is %s, and %s is not set. Set it to that service's token. The token in %s goes only to the local service, which %s."
                            .formatted(
                                    URL,
                                    given.get(),
                                    TOKEN,
                                    dataFolder,
                                    local.map(url -> "is at " + url).orElse("is not running")));
        }
        String url = local.orElseThrow(() -> Failure.outage(
                "No ReviewLoop service is running with the data folder %s. Start one with `reviewloop serve`, name its folder with --data-dir, or set %s and %s."
                        .formatted(dataFolder, URL, TOKEN)));
        Path tokenFile = dataFolder.resolve("api-token");
        String token = givenToken
                .or(() -> read(tokenFile).map(stored -> sendable(stored, tokenFile.toString())))
                .orElseThrow(() -> new Failure("There is no %s. Set %s to the token that the service was started with."
                        .formatted(tokenFile, TOKEN)));
        return new Endpoint(url, token, true);
    }

    /** A service that was killed leaves its address behind, and another program may have that port by now. */
    private static boolean isRunning(Path dataFolder) {
        try {
            return DataFolder.isHeld(dataFolder);
        } catch (IOException e) {
            throw unreadable(dataFolder, e);
        }
    }

    HttpRequest.Builder request(String path, Duration patience) {
        return HttpRequest.newBuilder(URI.create(url + path))
                .timeout(patience)
                .header("Authorization", "Bearer " + token);
    }

    boolean isSecure() {
        return url.startsWith("https:");
    }

    /** The value is not repeated, since a password may be in it. */
    private static String checked(String url, String source) {
        var wrong =
                new Failure(source + " is not the address of a service. Write it as https://HOST or http://HOST:PORT.");
        try {
            var uri = new URI(url);
            if (!url.matches("https?://[^?#@]+") || uri.getHost() == null || uri.getPort() > 65_535) {
                throw wrong;
            }
            return url.replaceAll("/+$", "");
        } catch (URISyntaxException e) {
            throw wrong;
        }
    }

    /** The HTTP client would refuse it too, but with the token in its message. */
    private static String sendable(String token, String source) {
        if (!token.matches("[ -~]+")) {
            throw new Failure(source + " has characters that no token has. Copy the token again.");
        }
        return token;
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static Failure unreadable(Path path, IOException cause) {
        return new Failure("%s cannot be read (%s). Run this as the service's user, or set %s and %s."
                .formatted(path, cause.getClass().getSimpleName(), URL, TOKEN));
    }

    @Override
    public String toString() {
        return url;
    }
}
