package io.pqtrust.kit.outbox;

import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;

/** What a service imports if it writes records. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
public class OutboxKit {}
