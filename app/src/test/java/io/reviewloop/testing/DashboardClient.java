package io.reviewloop.testing;

import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Pattern;

/** Uses the dashboard like a browser without JavaScript: with cookies, forms and redirects. */
public final class DashboardClient {
    private static final Pattern CSRF = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"");

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    private final String url;
    private HttpResponse<String> page;

    public DashboardClient(String url) {
        this.url = url;
    }

    public DashboardClient signedIn() throws IOException, InterruptedException {
        open("/sign-in");
        submit("/sign-in", "token=" + TestRig.API_TOKEN);
        return this;
    }

    /** Signs in through the sandbox's OAuth flow as the user with this login. An empty login cancels the sign-in. */
    public HttpResponse<String> signInWithGitHub(String login) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(open("/sign-in/github").uri() + "&login=" + login)));
    }

    public HttpResponse<String> open(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(url).resolve(path)));
    }

    /** Submits a form with the CSRF token of the current page. */
    public HttpResponse<String> submit(String path, String fields) throws IOException, InterruptedException {
        return post(
                path,
                fields + "&_csrf="
                        + CSRF.matcher(page.body())
                                .results()
                                .findFirst()
                                .orElseThrow()
                                .group(1));
    }

    public HttpResponse<String> post(String path, String fields) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(url + path))
                .header("Referer", page.uri().toString())
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(fields)));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        page = http.send(request.header("Accept", "text/html").build(), HttpResponse.BodyHandlers.ofString());
        return page;
    }
}
