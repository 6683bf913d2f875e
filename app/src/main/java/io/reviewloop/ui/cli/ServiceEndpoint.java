package io.reviewloop.ui.cli;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A service's address and API token. {@code local} is true if the address was read from the data folder. */
record ServiceEndpoint(String url, String token, boolean local) {
    private static final String URL_VARIABLE = "REVIEWLOOP_URL";
    private static final String TOKEN_VARIABLE = "REVIEWLOOP_API_TOKEN";

    static ServiceEndpoint find(ProcessContext process, Path dataFolder) {
        Optional<String> givenUrl = process.variable(URL_VARIABLE).map(url -> validateUrl(url, URL_VARIABLE));
        Optional<String> givenToken =
                process.variable(TOKEN_VARIABLE).map(token -> validateToken(token, TOKEN_VARIABLE));
        if (givenUrl.isPresent() && givenToken.isPresent()) {
            return new ServiceEndpoint(givenUrl.get(), givenToken.get(), false);
        }
        Path addressFile = dataFolder.resolve(DataFolder.ADDRESS_FILE);
        Optional<String> local = read(addressFile)
                .filter(url -> isRunning(dataFolder))
                .map(url -> validateUrl(url, addressFile.toString()));
        // The local token needs an exactly equal address: even localhost may lead to another program, over IPv6.
        if (givenUrl.isPresent() && !givenUrl.equals(local)) {
            String whereabouts = local.map(url -> "is at " + url).orElse("is not running");
            throw Problem.unavailable(
                    "%s is %s, and %s is not set. Set it to that service's token. The token in %s goes only to the local service, which %s."
                            .formatted(URL_VARIABLE, givenUrl.get(), TOKEN_VARIABLE, dataFolder, whereabouts));
        }
        String url = local.orElseThrow(() -> Problem.unavailable(
                "No ReviewLoop service is running with the data folder %s. Start one with `reviewloop serve`, name its folder with --data-dir, or set %s and %s."
                        .formatted(dataFolder, URL_VARIABLE, TOKEN_VARIABLE)));
        Path tokenFile = dataFolder.resolve("api-token");
        String token = givenToken
                .or(() -> read(tokenFile).map(stored -> validateToken(stored, tokenFile.toString())))
                .orElseThrow(
                        () -> Problem.invalid("There is no %s. Set %s to the token that the service was started with."
                                .formatted(tokenFile, TOKEN_VARIABLE)));
        return new ServiceEndpoint(url, token, true);
    }

    /** A service that was killed leaves its address file behind, and another program may now have that port. */
    private static boolean isRunning(Path dataFolder) {
        try {
            return DataFolder.isLocked(dataFolder);
        } catch (IOException e) {
            throw unreadable(dataFolder, e);
        }
    }

    /** The error does not echo the URL, because it may contain a password. */
    private static String validateUrl(String url, String source) {
        var invalid = Problem.invalid(
                source + " is not the address of a service. Write it as https://HOST or http://HOST:PORT.");
        try {
            var uri = new URI(url);
            if (!url.matches("https?://[^?#@]+") || uri.getHost() == null || uri.getPort() > 65_535) {
                throw invalid;
            }
            return url.replaceAll("/+$", "");
        } catch (URISyntaxException e) {
            throw invalid;
        }
    }

    /** The HTTP client would also reject an invalid token, but would include the token in its error message. */
    private static String validateToken(String token, String source) {
        if (!token.matches("[ -~]+")) {
            throw Problem.invalid(source + " has characters that no token has. Copy the token again.");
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

    private static Problem unreadable(Path path, IOException cause) {
        return Problem.invalid("%s cannot be read (%s). Run this as the service's user, or set %s and %s."
                .formatted(path, IoErrorText.of(cause, path), URL_VARIABLE, TOKEN_VARIABLE));
    }

    @Override
    public String toString() {
        return url;
    }
}
