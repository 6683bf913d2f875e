package io.reviewloop.sandbox;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.time.Duration;

/** Delays each call in real time. It holds no lock meanwhile, so calls overlap as they do on a network. */
final class LatencyFilter extends Filter {
    private volatile Duration duration = Duration.ZERO;

    void set(Duration value) {
        duration = value;
    }

    @Override
    public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
        try {
            Thread.sleep(duration.toMillis());
            chain.doFilter(exchange);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            exchange.close();
        }
    }

    @Override
    public String description() {
        return "Latency";
    }
}
