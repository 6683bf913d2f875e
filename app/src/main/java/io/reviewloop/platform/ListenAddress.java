package io.reviewloop.platform;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.server.Ssl;
import org.springframework.core.env.Environment;

/** Builds the URL at which this node listens. */
public final class ListenAddress {
    private ListenAddress() {}

    public static String port(Environment environment) {
        return ":" + environment.getProperty("local.server.port");
    }

    /** {@code loopback} is the host name to use if the service listens on every interface. */
    public static String withoutPort(Environment environment, String loopback) {
        String bound = environment.getProperty("server.address", "");
        String host = bound.matches("|0\\.0\\.0\\.0|::") ? loopback : bound;
        boolean tls = Ssl.isEnabled(
                Binder.get(environment).bind("server.ssl", Ssl.class).orElse(null));
        return "%s://%s".formatted(tls ? "https" : "http", host.contains(":") ? "[" + host + "]" : host);
    }
}
