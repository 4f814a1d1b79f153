<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-devstack</artifactId>
  <description>A whole stack on one machine: PostgreSQL, Kafka, Fabric and the services</description>

  <dependencies>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-pki</artifactId>
    </dependency>
  </dependencies>
</project>
