<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-cli</artifactId>
  <description>The pqtrust command</description>

  <properties>
    <program>true</program>
    <start-class>io.pqtrust.cli.Pqtrust</start-class>
  </properties>

  <!-- Java opens jars in this order until it finds a class, so the dev stack, which few commands need, comes last. -->
  <dependencies>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty-shaded</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-devstack</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-pki</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>cli</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
