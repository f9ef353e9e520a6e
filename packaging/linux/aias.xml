<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-aias-project">
    <comment>AIAS project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="aias"/>
    <glob pattern="*.aias"/>
  </mime-type>
  <mime-type type="application/x-aias-model">
    <comment>AIAS shape model</comment>
    <sub-class-of type="application/zip"/>
    <icon name="aias"/>
    <glob pattern="*.aiasmodel"/>
  </mime-type>
  <mime-type type="application/x-aias-reading">
    <comment>AIAS blind sample</comment>
    <sub-class-of type="application/zip"/>
    <icon name="aias"/>
    <glob pattern="*.aiasreading"/>
  </mime-type>
</mime-info>
